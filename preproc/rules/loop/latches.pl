:- module(gpupp_latches,
          [ latch/6,                    % +Scene, +Loads, +Stores, +Type, +Shape, -Final
            is_flag/3                   % +Scene, +Loads, +Stores
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(assoc)).
:- use_module(library(lists), [member/2]).
:- use_module('../code/code').
:- use_module('../code/influence').

/** <module> Flags, and the reductions by || and &&

A _latch_ keeps its final value once it has it, and decides nothing but its own
assignments. So each iteration can start from the value before the loop.
*/

%!  latch(+Scene:dict, +Loads:list(integer), +Stores:list(integer), +Type:atom, +Shape, -Final) is semidet.
%
%   Final is a constant operand. Shape is the variable's, as in layout.pl.
latch(Scene, Loads, Stores, Type, Shape, Final) :-
    maplist(stored(Scene), Stores, Values),
    (   sort(Values, [Final]),
        memberchk(Final, [int(_, _), real(_, _)])
    ->  true
    ;   ( Shape == bool -> true ; is_used_as_truth(Scene, Loads, Values) ),
        member(Number, [1, 0]),
        stays(Scene, Loads, Stores, Number)
    ->  ( real_bit(Type, Number, Bits) -> Final = real(Type, Bits) ; Final = int(Type, Number) )
    ),
    influence(Scene, Loads, [], Influence),
    \+ ( member(Item, Influence), \+ memberchk(Item, Stores), is_effect(Scene, Item) ),
    \+ may_fail_once_final(Scene, Loads, Final, Influence).

% An iteration that starts from the earlier value would miss that failure.
may_fail_once_final(Scene, Loads, Final, Influence) :-
    findall(From-To, decided_failure(Scene, Influence, From, To), Edges),
    Edges \== [],
    ( number_in(Final, Number) -> known_if(Scene, Loads, Number, Known) ; known_if(Scene, [], 0, Known) ),
    member(From-To, Edges),
    ( \+ is_in_iteration(Scene, From) ; is_open(Scene, Known, From, To) ).

%!  is_flag(+Scene:dict, +Loads:list(integer), +Stores:list(integer)) is semidet.
%
%   If the variable starts as 0 or 1 it stays so, and may be taken for a `bool`.
is_flag(Scene, Loads, Stores) :-
    maplist(stored(Scene), Stores, Values),
    maplist(is_truth(Scene, Loads, 4), Values).

real_bit(Type, Number, Bits) :-
    memberchk(Type-Number-Bits, [f32-0-0, f64-0-0, f32-1-0x3f800000, f64-1-0x3ff0000000000000]).

number_in(int(_, Number), Number).
number_in(real(Type, Bits), Number) :-
    real_bit(Type, Number, Bits).

stored(Scene, Store, Value) :-
    instruction(Scene, Store, _, store(_, Value, _, _)).

is_used_as_truth(Scene, Loads, Values) :-
    forall(member(Value, Values), is_truth(Scene, [], 4, Value)),
    forall(( member(Load, Loads), users(Scene, Load, Users), member(User, Users) ),
           ( definition(Scene, User, _, compare(Predicate, _, Load, int(_, 0))), memberchk(Predicate, [eq, ne]) )).

% Value is 0 or 1, if Loads are.
is_truth(Scene, Loads, Depth0, Value) :-
    (   number_in(Value, Number)
    ->  between(0, 1, Number)
    ;   ( memberchk(Value, Loads) ; definition(Scene, Value, i1, _) )
    ->  true
    ;   succ(Depth, Depth0),
        definition(Scene, Value, _, Operation),
        memberchk(Operation, [ phi(_), select(_, _, _), cast(zext, _, _), cast(uitofp, _, _), cast(trunc, _, _),
                               binary(or, _, _, _), binary(and, _, _, _) ]),
        forall(operand(Operation, Operand), is_truth(Scene, Loads, Depth, Operand))
    ).

% If each load gives Number, so does each store that can then be reached.
stays(Scene, Loads, Stores, Number) :-
    forall(member(Store, Stores), ( block_of(Scene, Store, Block), is_in_iteration(Scene, Block) )),
    known_if(Scene, Loads, Number, Known),
    forall(( member(Store, Stores), block_of(Scene, Store, Block), get_assoc(in(Block), Known, _) ),
           ( stored(Scene, Store, Value), known(Known, Value, Number) )).

% Known has the values that follow if each load gives Number, and in(Block) for what can then be reached.
known_if(Scene, Loads, Number, Known) :-
    get_dict(functions, Scene, [function(_, _, _, Blocks, _)|_]),
    findall(Load-Number, member(Load, Loads), Pairs),
    list_to_assoc(Pairs, Start),
    foldl(visit_block(Scene), Blocks, Start, Known).

visit_block(Scene, block(Id, _, _, _, Instructions, _), Known0, Known) :-
    predecessors(Scene, Id, Sources),
    (   ( Sources == [] ; member(From, Sources), \+ dominates(Scene, Id, From), is_open(Scene, Known0, From, Id) )
    ->  put_assoc(in(Id), Known0, true, Known1),
        foldl(visit(Scene, Id), Instructions, Known1, Known)
    ;   Known = Known0
    ).

is_open(Scene, Known, From, To) :-
    (   From >= To
    ->  true
    ;   get_assoc(in(From), Known, _),
        (   terminator(Scene, From, branch(Condition, Then, Else, _)),
            known(Known, Condition, Truth)
        ->  ( Truth =:= 0 -> To =:= Else ; To =:= Then )
        ;   true
        )
    ).

visit(Scene, Block, i(Id, _, Operation, _), Known0, Known) :-
    ( evaluated(Operation, Scene, Block, Known0, Number) -> put_assoc(Id, Known0, Number, Known) ; Known = Known0 ).

known(Known, Operand, Number) :-
    ( number_in(Operand, Found) -> true ; get_assoc(Operand, Known, Found) ),
    Number = Found.

evaluated(cast(Kind, _, A), _, _, Known, Number) :-
    memberchk(Kind, [zext, trunc, uitofp]),
    known(Known, A, Number),
    between(0, 1, Number).
evaluated(compare(Predicate, _, A, B), Scene, _, Known, Truth) :-
    memberchk(Predicate-Equal, [eq-1, ne-0, foeq-1, fune-0]),
    (   known(Known, A, X), known(Known, B, Y)
    ->  ( X =:= Y -> Truth = Equal ; Truth is 1 - Equal )
    ;   B = int(_, 0),
        definition(Scene, A, _, binary(or, Left, Right, _)),
        ( known(Known, Left, 1) ; known(Known, Right, 1) ),
        Truth is 1 - Equal
    ).
evaluated(compare(Predicate, _, A, B), Scene, _, Known, 0) :-
    member(Predicate-Small-Large, [slt-A-B, ult-A-B, sgt-B-A, ugt-B-A]),
    member(Bound-Number-Other, [Small-1-Large, Large-0-Small]),
    known(Known, Bound, Number),
    \+ definition(Scene, Other, i1, _),
    is_truth(Scene, [], 4, Other).
evaluated(binary(Operator, A, B, _), Scene, _, Known, Number) :-
    ( known(Known, A, X), Other = B ; known(Known, B, X), Other = A ),
    (   Operator-X == and-0
    ->  Number = 0
    ;   Operator-X == or-1, is_truth(Scene, [], 4, Other)
    ->  Number = 1
    ;   Operator == xor, known(Known, Other, Y)
    ->  Number is X xor Y
    ).
evaluated(select(Condition, A, B), _, _, Known, Number) :-
    (   known(Known, Condition, Truth)
    ->  ( Truth =:= 0 -> known(Known, B, Number) ; known(Known, A, Number) )
    ;   known(Known, A, Number),
        known(Known, B, Number)
    ).
evaluated(phi(Incoming), Scene, Block, Known, Number) :-
    findall(Operand, ( member(From-Operand, Incoming), is_open(Scene, Known, From, Block) ), Operands),
    maplist(known(Known), Operands, Numbers),
    sort(Numbers, [Number]).
