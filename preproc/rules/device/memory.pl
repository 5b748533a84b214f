:- module(gpupp_memory,
          [ load_text/6,                % +Scene, +Id, +Type, +Address, +Align, -Text
            store_text/6,               % +Scene, +Type, +Value, +Address, +Align, -Text
            update_text/7,              % +Scene, +Operator, +Sign, +Type, +Value, +Pointer, -Text
            transfer_text/5,            % +Scene, +Id, +Name, +Arguments, -Text
            bit_access/4,               % +Scene, +Pointer, +Mask, -Text
            array_number/3              % +Scene, +Pointer, -Number
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module('../code/layout').
:- use_module('../code/places').
:- use_module('../code/symbolic', [type_bits/2]).
:- use_module(library).
:- use_module(pointers).

/** <module> Loads, stores and copies

An _address_ is Pointer+Text: so many bytes after an operand. Each access to an
array goes through a macro of the runtime's, which checks it in the calls that need that.
*/

% Text is Goal's for the space in which Pointer turns out to lie.
in_each_space(Scene, Pointer+Offset, Form, Goal, Text) :-
    real_targets(Scene, Pointer, Targets),
    maplist(target_space(Scene), Targets, All),
    ( sort(0, @>, All, [First|Others]) -> true ; First-Others = global-[] ),
    choice([First|Others], Scene, Pointer+Offset, Form, Goal, Text).

choice([Space|Others], Scene, Pointer+Offset, Form, Goal, Text) :-
    pointer_in(Scene, Pointer, Space, Start),
    ( Offset == 0 -> Address = Start ; Address = ['(', Start, ' + ', Offset, ')'] ),
    call(Goal, Space, Address, Own),
    (   Others == []
    ->  Text = Own
    ;   choice(Others, Scene, Pointer+Offset, Form, Goal, Rest),
        pointer_in(Scene, Pointer, tagged, Number),
        ( Space == global -> Test = ['!gpupp_is_constant(', Number, ')'] ; Test = [gpupp_is_, Space, '(', Number, ')'] ),
        (   Form == expression
        ->  Text = ['(', Test, ' ? ', Own, ' : ', Rest, ')', need(library(tagged))]
        ;   Text = ['if (', Test, ') { ', Own, ' } else { ', Rest, ' }', need(library(tagged))]
        )
    ).

lvalue(Scene, Type0, Align, Space, Address, ['*(', Qualifier, gpupp_, Type, Suffix, '*)', Address]) :-
    ( memberchk(Type0-Type, [ptr-i64, i1-i8]) -> true ; Type = Type0 ),
    type_bits(Type, Bits),
    ( Align * 8 < Bits -> Suffix = '_unaligned' ; Suffix = '' ),
    space_type(Scene, Space, Qualifier).

%!  array_number(+Scene:dict, +Pointer, -Number) is semidet.
%
%   Number is that of the one parameter in which Pointer can lie, or `any`.
array_number(Scene, Pointer, Number) :-
    real_targets(Scene, Pointer, Targets),
    findall(Own, ( member(Target, Targets), target_part(Scene, Target, Part), get_dict(number, Part, Own) ), All),
    sort(All, [First|Others]),
    ( Others == [] -> Number = First ; Number = any ).

%!  bit_access(+Scene:dict, +Pointer, +Mask, -Text) is det.
%
%   Text has the arguments of the runtime's macros for the byte that stands for one bit (loop/bits.pl).
bit_access(Scene, Pointer, Mask, [Number, ', ((__global uchar*)', Base, ')[(', Word, ' - ', Base, ') * 8 + popcount((ulong)', Mask, ' - 1)]']) :-
    real_targets(Scene, Pointer, [Target]),
    target_part(Scene, Target, Part),
    _{number: Number, base: Base} :< Part,
    pointer_in(Scene, Pointer, global, Word).

%!  load_text(+Scene:dict, +Id:integer, +Type:atom, +Address, +Align:integer, -Text) is det.
%
%   A pointer comes as a number.
load_text(Scene, Id, Type, Pointer+Offset, Align, Text) :-
    in_each_space(Scene, Pointer+Offset, expression, loaded(Scene, Id, Pointer, Type, Align), Text).

loaded(Scene, Id, Pointer, Type, Align, Space, Address, Text) :-
    lvalue(Scene, Type, Align, Space, Address, Lvalue),
    (   memberchk(Space, [global, written]),
        array_number(Scene, Pointer, Number)
    ->  ( Number \== any, arg(Id, Scene.notes, Notes), nonvar(Notes), memberchk(apart, Notes)
        ->  Macro = gpupp_read_apart
        ;   Macro = gpupp_read
        ),
        Text = [Macro, '(', Number, ', ', Lvalue, ')']
    ;   Text = Lvalue
    ).

%!  store_text(+Scene:dict, +Type:atom, +Value, +Address, +Align:integer, -Text) is det.
store_text(Scene, Type, Value, Pointer+Offset, Align, Text) :-
    in_each_space(Scene, Pointer+Offset, statement, stored(Scene, Pointer, Type, Align, Value), Text).

stored(Scene, Pointer, Type, Align, Value, Space, Address, Text) :-
    lvalue(Scene, Type, Align, Space, Address, Lvalue),
    (   Space == constant
    ->  Text = []
    ;   memberchk(Space, [global, written]),
        array_number(Scene, Pointer, Number)
    ->  Text = ['gpupp_store(', Number, ', ', Lvalue, ', ', Value, ');']
    ;   Text = [Lvalue, ' = ', Value, ';']
    ).

%!  update_text(+Scene:dict, +Operator:atom, +Sign:atom, +Type:atom, +Value, +Pointer, -Text) is det.
%
%   An atomic update, where others can see it.
update_text(Scene, Operator, Sign, Type, Value, Pointer, Text) :-
    signed_type(Type, Signed),
    ( Sign == unsigned, \+ memberchk(Type, [f32, f64]) -> Name = [u, Signed] ; Name = Signed ),
    in_each_space(Scene, Pointer+0, statement, updated(Scene, Pointer, Operator, Type, Name, ['(', Name, ')(', Value, ')']),
                  Text).

updated(Scene, Pointer, Operator, Type, Name, Value, Space, Address, Text) :-
    (   memberchk(Space, [global, written])
    ->  memberchk(Operator-Function, [(+)-add, (*)-multiply, (&)-and, '|'-or, (^)-xor, min-min, max-max, fmin-fmin,
                                     fmax-fmax]),
        Element = ['*(__global ', Name, '*)', Address],
        (   array_number(Scene, Pointer, Number)
        ->  Lvalue = ['gpupp_atomic(', Number, ', ', Element, ')']
        ;   Lvalue = Element
        ),
        (   Operator == (+), integer(Number)
        ->  Call = ['gpupp_add(', Number, ', ', Element]
        ;   Call = ['gpupp_atomic_', Function, '(&', Lvalue]
        ),
        ( type_bits(Type, 64) -> Ability = need(ability(atomics64)) ; Ability = [] ),
        Text = [Call, ', ', Value, ');', need(library(atomic)), Ability]
    ;   Space == private
    ->  lvalue(Scene, Type, 8, Space, Address, Lvalue),
        (   memberchk(Operator-Relation, [min-(<), max-(>)])
        ->  Text = ['if (', Value, ' ', Relation, ' (', Name, ')', Lvalue, ') ', Lvalue, ' = ', Value, ';']
        ;   Text = [Lvalue, ' ', Operator, '= ', Value, ';']
        )
    ;   Text = []
    ).

%!  transfer_text(+Scene:dict, +Id:integer, +Name:atom, +Arguments:list, -Text) is det.
%
%   Name is memcpy, memmove or memset. Arguments are the target; the source or the byte's
%   text; Length-Text; and the alignment of both.
transfer_text(Scene, Id, Name, [To, From, Length-Bytes, Align], [Loops, Patches]) :-
    (   Length = int(_, Count)
    ->  Unit is gcd(gcd(Count, 8), Align),
        ( Count =< 16 * Unit -> Unroll = '\n#pragma unroll\n' ; Unroll = '' ),
        moves(Scene, Id, Name, To, From, Unit, Unroll, Count, Loops)
    ;   Unit is gcd(8, Align),
        Whole = ['(', Bytes, ' & -', Unit, 'L)'],
        % Unrolled, the copies of growing vectors would be most of a kernel, and of the time to build it.
        Rolled = '\n#pragma unroll 1\n',
        ( real_targets(Scene, To, Targets), maplist(is_local, Targets) -> Unroll = Rolled ; Unroll = '' ),
        moves(Scene, Id, Name, To, From, Unit, Unroll, Whole, Long),
        (   Unit =:= 1
        ->  Loops = Long
        ;   moves(Scene, Id, Name, To, From, 1, Rolled, Bytes, Short),
            Loops = ['if (', Whole, ' == ', Bytes, ') { ', Long, ' } else { ', Short, ' }']
        )
    ),
    findall(Patch, patch(Scene, Name, To, From, Length, Patch), Patches).

is_local(Target) :-
    target_root(Target, local(_)).

moves(Scene, Id, Name, To, From, Unit, Unroll, End, Text) :-
    Bits is 8 * Unit,
    atom_concat(i, Bits, Type),
    (   Name == memset
    ->  signed_type(Type, Cast),
        Value = ['(', Cast, ')(0x0101010101010101UL * (uchar)', From, ')']
    ;   load_text(Scene, Id, Type, From+k, Unit, Value)
    ),
    store_text(Scene, Type, Value, To+k, Unit, Move),
    Up = [Unroll, 'for (long k = 0; k < ', End, '; k += ', Unit, ') { ', Move, ' }'],
    (   Name == memmove,
        may_overlap(Scene, To, From)
    ->  comparable(Scene, To, From, Left, Right),
        Text = [ 'if (', Left, ' <= ', Right, ') { ', Up, ' } else { ', Unroll, 'for (long k = ', End, ' - ', Unit,
                 '; k >= 0; k -= ', Unit, ') { ', Move, ' } }' ]
    ;   Text = Up
    ).

may_overlap(Scene, A, B) :-
    maplist(real_targets(Scene), [A, B], [Left, Right]),
    member(First, Left),
    member(Second, Right),
    (   First-Second = part_of(_, _)-part_of(_, _)
    ;   maplist(target_root, [First, Second], [Root, Other]),
        ( Root == Other ; is_outside(Root), is_outside(Other) )
    ),
    !.

% A pointer that is copied in from outside gets its device's form.
patch(Scene, Name, To, From, int(_, Bytes), [' ', Text]) :-
    Name \== memset,
    real_targets(Scene, From, [at(Root, Start, _)]),
    is_outside(Root),
    real_targets(Scene, To, Copies),
    forall(member(Copy, Copies), target_space(Scene, Copy, private)),
    root_type(Scene, Root, Type),
    End is Start + Bytes,
    slots_within(Type, Start, End, Offsets),
    member(Offset, Offsets),
    slot_target(Scene, Root, Offset, _),
    slot_in(Scene, slot(Root, Offset), tagged, Value),
    Within is Offset - Start,
    store_text(Scene, ptr, Value, To+Within, 8, Text).
