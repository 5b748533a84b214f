:- module(gpupp_bits,
          [ stores_bits/2,              % +Scene, +Uses
            with_bits/3                 % +Scene, +Part0, -Part
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../code/code').
:- use_module('../code/influence', [same_value/3]).
:- use_module('../code/layout').
:- use_module('../code/places').
:- use_module(parts).

/** <module> A std::vector<bool> that the iterations write

Where each access is to one bit, the device gets a byte for each, and checks those. Otherwise it
gets the words, and iterations that share one meet.
*/

%!  with_bits(+Scene:dict, +Part0:dict, -Part:dict) is det.
%
%   Such a Part has the key `bits`. Its `updates` has Id-bit(Mask, Action) for each
%   access, where Action is `test`, `set`, `clear`, or `none` for a load that only those two use.
with_bits(Scene, Part0, Part) :-
    (   _{role: shared, extent: held(up_to(_)), root: behind(Holder, Offset), uses: Uses} :< Part0,
        is_written(Part0),
        root_type(Scene, Holder, Type),
        trail(Type, Offset, Trail),
        member(step(Owner, _, _), Trail),
        type_shape(Owner, record('std::_Bit_iterator', _, _, _)),
        maplist(bit_use(Scene), Uses, Notes)
    ->  Part = Part0.put(_{bits: true, updates: Notes, meets: unknown, own: none, cover: none, apart: []})
    ;   Part = Part0
    ).

%!  stores_bits(+Scene:dict, +Uses:list) is semidet.
%
%   One of Uses stores a word of a std::vector<bool>. Iterations that are `independent` may still share it.
stores_bits(Scene, Uses) :-
    member(use(Id, write, _, _, _), Uses),
    position_of(Scene, Id, Position),
    Position > 0,
    arg(Position, Scene.positions, at(File, _, _, _, _, _)),
    file_base_name(File, 'stl_bvector.h'),
    !.

bit_use(Scene, use(Id, Kind, Pointer, _, _), Id-bit(Mask, Action)) :-
    real_targets(Scene, Pointer, [_]),
    (   Kind == read
    ->  instruction(Scene, Id, i64, load(_, _)),
        users(Scene, Id, Users),
        maplist(bit_operation(Scene, Id), Users, Operations),
        (   memberchk(test-Mask, Operations)
        ->  Action = test,
            forall(member(test-Other, Operations), same_value(Scene, Mask, Other))
        ;   Mask-Action = none-none
        )
    ;   instruction(Scene, Id, _, store(i64, Value, _, _)),
        definition(Scene, Value, _, binary(_, A, B, _)),
        member(Load, [A, B]),
        definition(Scene, Load, _, load(From, _)),
        same_value(Scene, From, Pointer),
        bit_operation(Scene, Load, Value, Action-Mask),
        Action \== test
    ),
    !.

bit_operation(Scene, Load, Id, Action-Mask) :-
    definition(Scene, Id, _, binary(Operator, A, B, _)),
    ( A == Load -> Other = B ; Other = A ),
    (   is_one_bit(Scene, Other)
    ->  Mask = Other,
        memberchk(Operator-Action, [and-test, or-set])
    ;   Operator-Action = and-clear,
        (   Other = int(Type, Bits)
        ->  Opposite is \Bits,
            Mask = int(Type, Opposite)
        ;   definition(Scene, Other, _, binary(xor, Mask, int(_, -1), _))
        ),
        is_one_bit(Scene, Mask)
    ),
    users(Scene, Id, Users),
    ( Action == test -> true ; forall(member(User, Users), definition(Scene, User, _, store(_, Id, _, _))) ).

is_one_bit(Scene, Mask) :-
    (   Mask = int(_, Bits)
    ->  popcount(Bits mod (1 << 64)) =:= 1
    ;   definition(Scene, Mask, _, binary(shl, int(_, 1), _, _))
    ).
