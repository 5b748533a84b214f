:- module(gpupp_operations,
          [ value_type/4,               % +Scene, +Id, +Type, -Text
            value_for/5,                % +Scene, +Receiver, +Type, +Operand, -Text
            value_text/3,               % +Scene, +Operand, -Text
            statement/3,                % +Scene, +Instruction, -Text
            failure/4                   % +Scene, +Position, +Words, -Text
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [member/2]).
:- use_module(library(gpupp), [reading/1]).
:- use_module('../code/code').
:- use_module('../code/places').
:- use_module('../code/problems', [user_place/3]).
:- use_module('../code/real_ranges').
:- use_module('../code/symbolic', [type_bits/2]).
:- use_module(heap).
:- use_module(library).
:- use_module(memory).
:- use_module(objects, [size_check/5]).
:- use_module(pointers).
:- use_module(records).

/** <module> One instruction as a statement of OpenCL C

The value N is the variable vN. Integers are kept signed, and cast where they may wrap.
*/

%!  value_type(+Scene:dict, +Id, +Type:atom, -Text) is det.
%
%   Text declares a variable that can hold the operand Id.
value_type(Scene, Id, Type, Text) :-
    (   Type == ptr
    ->  pointer_space(Scene, Id, Space),
        ( Space == tagged -> Text = ulong ; space_type(Scene, Space, Qualifier), Text = [Qualifier, 'char*'] )
    ;   Type == f64
    ->  Text = [double, need(ability(double))]
    ;   signed_type(Type, Text)
    ).

%!  value_for(+Scene:dict, +Receiver, +Type:atom, +Operand, -Text) is det.
%
%   Text is Operand as the variable of the operand Receiver holds it.
value_for(Scene, Receiver, Type, Operand, Text) :-
    (   Type == ptr
    ->  pointer_space(Scene, Receiver, Space),
        pointer_in(Scene, Operand, Space, Text)
    ;   value_text(Scene, Operand, Text)
    ).

%!  value_text(+Scene:dict, +Operand, -Text) is det.
%
%   A pointer is given as a number.
value_text(Scene, Operand, Text) :-
    (   integer(Operand),
        \+ instruction(Scene, Operand, ptr, _)
    ->  Text = [v, Operand]
    ;   literal(Operand, Found)
    ->  Text = Found
    ;   pointer_in(Scene, Operand, tagged, Text)
    ).

literal(int(Type, Number), Text) :-
    (   Type == i64
    ->  ( Number >= 0 -> Text = [Number, 'L'] ; Above is Number + 1, Text = ['(', Above, 'L - 1)'] )
    ;   Type == i32, Number >= 0
    ->  Text = Number
    ;   signed_type(Type, Name),
        Text = ['((', Name, ')', Number, ')']
    ).
literal(undefined(Type), Text) :-
    ( Type == ptr -> Text = '0UL' ; signed_type(Type, Name), Text = ['((', Name, ')0)'] ).
literal(real(Type, Bits), [Text, Need]) :-
    (   Type == f32
    ->  Width-Fraction-Suffix-Cast-Need = 8-23-f-'as_float((uint)'-[]
    ;   Width-Fraction-Suffix-Cast-Need = 11-52-''-'as_double((ulong)'-need(ability(double))
    ),
    Top is (1 << Width) - 1,
    Exponent is (Bits >> Fraction) /\ Top,
    (   Bits =:= 0
    ->  Text = ['0.0', Suffix]
    ;   Exponent > 0, Exponent < Top
    ->  Value is (1 + (Bits /\ ((1 << Fraction) - 1)) / float(1 << Fraction)) * 2.0 ** (Exponent - Top // 2),
        ( Bits >> (Width + Fraction) =:= 0 -> Text = [Value, Suffix] ; Text = ['(-', Value, Suffix, ')'] )
    ;   Text = [Cast, Bits, 'UL)']
    ).

%!  failure(+Scene:dict, +Position:nonneg, +Words:text, -Text) is det.
%
%   Text reports a failure and leaves. It holds failure(Place, Words) in place of its number.
failure(Scene, Position, Words, ['{ gpupp_fail(', failure(Place, Words), '); goto gpupp_leave; }']) :-
    ( user_place(Scene, Position, at(File, Line, _)) -> Place = File-Line ; Place = none ).

%!  statement(+Scene:dict, +Instruction:compound, -Text) is det.
%
%   Not for a phi, an alloca or a call of a defined function.
statement(Scene, i(Id, Type, Operation, Position), [Checks, Text, After]) :-
    findall(Check,
            ( memory_use(Operation, Type, _, Address-Length), value_text(Scene, Length, Bytes), size_check(Scene, Id, Address, Bytes, Check) ),
            Checks),
    get_dict(notes, Scene, Table),
    arg(Id, Table, Found),
    ( var(Found) -> Notes = [] ; Notes = Found ),
    get_dict(inputs, Scene, Inputs),
    arg(Id, Inputs, Input),
    (   nonvar(Input)
    ->  input(Input, Operation, Id, Type, Scene, Value),
        Text = [v, Id, ' = ', Value, ';']
    ;   effect(Operation, Id, Type, Notes, Scene, Own)
    ->  Text = Own
    ;   expression(Operation, Id, Type, Scene, Value)
    ->  (   memberchk(start(Operator), Notes)
        ->  Operation = load(Pointer, _),
            array_number(Scene, Pointer, Number),
            identity(Operator, Type, Identity),
            Text = [v, Id, ' = gpupp_meets(', Number, ') ? ', Identity, ' : ', Value, ';']
        ;   ( Type == void ; Operation = call(_, _), users(Scene, Id, []) )
        ->  Text = [Value, ';']
        ;   Text = [v, Id, ' = ', Value, ';']
        )
    ),
    foldl(afterwards(Scene, Id, Type, Operation, Position), Notes, After, []).

identity(Operator, Type, ['(', Name, ')', Number]) :-
    signed_type(Type, Name),
    ( memberchk(Operator-Number, [(*)-1, (&)-(-1)]) -> true ; Number = '-0.0f' ).

afterwards(Scene, Id, Type, Operation, Position, Note) -->
    (   { Note = sets(Flag) }
    ->  [' ', Flag, ' = 1;']
    ;   { Note = product(Link) }
    ->  { product_statement(Link, Scene, Id, Type, Text) },
        [' ', Text]
    ;   { Note = tracked(Kind, Pointer-Length, flags(Base, Size, Grain), Name) }
    ->  { pointer_in(Scene, Pointer, private, Address),
          value_text(Scene, Length, Bytes),
          Flag = [Base, '[', Size, ' + (', Address, ' - ', Base, ' + k) / ', Grain, ']'],
          format(string(Words), "this reads '~w' where the iteration has not assigned it, so it may carry a value from another", [Name]),
          failure(Scene, Position, Words, Failure),
          ( Kind == write -> Step = [Flag, ' = 1;'] ; Step = ['if (!', Flag, ') ', Failure] )
        },
        [' for (long k = 0; k < ', Bytes, '; k += ', Grain, ') ', Step]
    ;   { Note = no_nan(Name), Operation = store(_, Stored, _, _) }
    ->  { value_text(Scene, Stored, Value),
          format(string(Words), "a NaN has replaced '~w', so the result depends on the order; use 'std::fmin' or 'std::fmax'", [Name]),
          failure(Scene, Position, Words, Failure)
        },
        [' if (isnan(', Value, ')) ', Failure]
    ;   { Note == no_wrap, Operation = binary(Operator, A, _, _) }
    ->  { value_text(Scene, A, Before),
          maplist(unsigned(Type), [[v, Id], Before], [New, Old]),
          ( Operator == add -> Relation = ' < ' ; Relation = ' > ' ),
          failure(Scene, Position, "this wraps around, so giving up early depends on the order; use a wider type", Failure)
        },
        [' if (', New, Relation, Old, ') ', Failure]
    ;   []
    ).

% See chains.pl.
product_statement(load(Cell), _, Id, _, [s, Id, ' = ', Cell, ';']).
product_statement(store(Own, Cell), _, _, _, [Cell, ' = s', Own, ';']).
product_statement(step(Kind, Own, Operands), Scene, Id, Type, [s, Id, ' = gpupp_product_', Kind, '_', Type, '(s', Own, Texts, ');']) :-
    findall([', ', Text], ( member(Operand, Operands), ( Operand == one -> Text = 1 ; value_text(Scene, Operand, Text) ) ), Texts).
product_statement(cast(Own), _, Id, _, [s, Id, ' = s', Own, ';']).
product_statement(select(Condition, A, B), Scene, Id, _, ['if (', Test, ') s', Id, ' = s', A, '; else s', Id, ' = s', B, ';']) :-
    value_text(Scene, Condition, Test).

input(value(Root, Offset, Type), _, Id, _, Scene, Text) :-
    needed(Scene, value(Root, Offset, Type), Name),
    from_number(Scene, Id, Type, Name, Text).
input(slot(Root, Offset), _, Id, Type, Scene, Text) :-
    ( Type == ptr -> pointer_space(Scene, Id, Space) ; Space = tagged ),
    slot_in(Scene, slot(Root, Offset), Space, Text).
input(one_of([Slot|Slots]), load(Pointer, _), Id, Type, Scene, Text) :-
    input(Slot, _, Id, Type, Scene, Own),
    (   Slots == []
    ->  Text = Own
    ;   input(one_of(Slots), load(Pointer, _), Id, Type, Scene, Other),
        Slot = slot(Root, Offset),
        real_targets(Scene, Pointer, Targets),
        memberchk(at(Root, Offset, Anchor), Targets),
        pointer_in(Scene, Pointer, tagged, Actual),
        address_in(Scene, at(Root, Offset, Anchor), tagged, Expected),
        Text = ['(', Actual, ' == ', Expected, ' ? ', Own, ' : ', Other, ')']
    ).

from_number(Scene, Id, Type, Number, Text) :-
    (   Type == ptr
    ->  pointer_space(Scene, Id, Space),
        converted(Scene, tagged, Space, Number, Text)
    ;   Text = Number
    ).

effect(Operation, Id, _, _, Scene, Text) :-
    heap_statement(Scene, Id, Operation, Text).
effect(Operation, _, _, _, Scene, Text) :-
    record_statement(Scene, Operation, Text).
effect(Operation, Id, _, Notes, Scene, Text) :-
    memberchk(bit(Mask, Action), Notes),
    (   Action == none
    ->  Text = [v, Id, ' = 0;']
    ;   once(memory_use(Operation, i64, _, Pointer-_)),
        value_text(Scene, Mask, Bit),
        bit_access(Scene, Pointer, Bit, Access),
        (   Action == test
        ->  Text = [v, Id, ' = gpupp_read(', Access, ') ? ', Bit, ' : 0;']
        ;   memberchk(Action-Value, [set-1, clear-0]),
            Text = ['gpupp_store(', Access, ', ', Value, ');']
        )
    ).
effect(store(Type, Operand, Pointer, Align), _, _, Notes, Scene, Text) :-
    value_text(Scene, Operand, Value),
    store_text(Scene, Type, Value, Pointer+0, Align, Plain),
    (   memberchk(update(Operator, Sign), Notes)
    ->  array_number(Scene, Pointer, Number),
        update_text(Scene, Operator, Sign, Type, Value, Pointer, Atomic),
        % A later update may go on from this value, as if it had loaded it.
        (   integer(Operand), \+ memberchk(Operator, [min, max, fmin, fmax])
        ->  identity(Operator, Type, Identity),
            Reset = [' ', Value, ' = ', Identity, ';']
        ;   Reset = []
        ),
        Text = ['if (gpupp_meets(', Number, ')) { ', Atomic, Reset, ' } else { ', Plain, ' }']
    ;   Text = Plain
    ).
effect(atomic(Name, Pointer, Operand), Id, Type, _, Scene, Text) :-
    (   users(Scene, Id, [])
    ->  Text = Update
    ;   load_text(Scene, Id, Type, Pointer+0, 8, Old),
        Text = [v, Id, ' = ', Old, '; ', Update]
    ),
    update(Scene, Name, Type, Pointer, Operand, Update).
effect(call(external(Function, _), [_-Pointer, Type-Operand]), _, _, _, Scene, Text) :-
    atom_concat('gpupp::detail::device_atomic_', Name, Function),
    update(Scene, Name, Type, Pointer, Operand, Text).
effect(call(intrinsic(Name), [_-To, _-Source, _-Length, _-int(_, Align)|_]), Id, _, _, Scene, Text) :-
    memberchk(Name, [memcpy, memmove, memset]),
    ( Name == memset -> value_text(Scene, Source, From) ; From = Source ),
    value_text(Scene, Length, Bytes),
    transfer_text(Scene, Id, Name, [To, From, Length-Bytes, Align], Text).

update(Scene, Name, Type, Pointer, Operand, Text) :-
    memberchk(Name-Operator-Sign, [ add-(+)-unsigned, fadd-(+)-signed, sub-(+)-unsigned, and-(&)-unsigned, or-'|'-unsigned,
                                    xor-(^)-unsigned, min-min-signed, max-max-signed, umin-min-unsigned, umax-max-unsigned ]),
    value_text(Scene, Operand, Given),
    ( Name == sub -> Value = ['0UL - ', Given] ; Value = Given ),
    update_text(Scene, Operator, Sign, Type, Value, Pointer, Text).

expression(binary(fdiv, A, B, _), _, f32, Scene, [Function, Left, ', ', Right, ')', need(library(rounded))]) :-
    is_tame_division(Scene, A, B),
    ( B = real(_, _) -> Function = 'gpupp_divide_by_constant(' ; Function = 'gpupp_divide(' ),
    maplist(value_text(Scene), [A, B], [Left, Right]).
expression(binary(Operator, A, B, Wrap), _, Type, Scene, Text) :-
    (   Operator == sub,
        maplist(pointer_behind(Scene), [A, B], [First, Second])
    ->  comparable(Scene, First, Second, Left, Right),
        Text = [Left, ' - ', Right]
    ;   maplist(value_text(Scene), [A, B], [Left, Right]),
        binary(Operator, Type, Wrap, Left, Right, Text)
    ).
expression(negate(A), _, _, Scene, [-, Text]) :-
    value_text(Scene, A, Text).
expression(compare(Predicate, ptr, A, B), _, _, Scene, [Not, '(', Number, ' == ', Own, ' || ', Number, ' == ', Host, ')']) :-
    memberchk(Predicate-Not, [eq-'', ne-'!']),
    ( A-B = Pointer-function(Symbol) ; A-B = function(Symbol)-Pointer ),
    reading(addressed(Symbol, _)),
    maplist(value_text(Scene), [Pointer, function(Symbol)], [Number, Own]),
    needed(Scene, host(function(Symbol)), Host).
expression(compare(Predicate, Type, A, B), _, _, Scene, Text) :-
    (   Type == ptr
    ->  comparable(Scene, A, B, Left, Right)
    ;   maplist(value_text(Scene), [A, B], [Value, Right]),
        (   memberchk(Predicate, [eq, ne]), B = int(_, Case), Case =\= 0
        ->  Left = ['gpupp_selector(', Value, ')']      % A compiler joins such tests into a switch.
        ;   Left = Value
        )
    ),
    comparison(Predicate, Type, Left, Right, Text).
expression(cast(Kind, From, A), Id, Type, Scene, Text) :-
    (   Kind == ptrtoint,
        Scene.numbers_point == false,
        users(Scene, Id, Users),
        forall(member(User, Users), ( definition(Scene, User, _, Use), functor(Use, Name, _), memberchk(Name, [binary, cast, compare]) )),
        \+ ( member(User, Users), definition(Scene, User, _, binary(sub, _, _, _)) ),
        host_address(Scene, A, Address)
    ->  Text = Address
    ;   value_text(Scene, A, Value),
        cast(Kind, From, Type, Value, Number),
        from_number(Scene, Id, Type, Number, Text)
    ).
expression(select(Condition, A, B), Id, Type, Scene, [Test, ' ? ', Then, ' : ', Else]) :-
    value_text(Scene, Condition, Test),
    maplist(value_for(Scene, Id, Type), [A, B], [Then, Else]).
expression(member(Pointer, Bytes), Id, _, Scene, [Start, ' + ', Bytes]) :-
    value_for(Scene, Id, ptr, Pointer, Start).
expression(element(Pointer, Index, Bytes), Id, _, Scene, [Start, ' + ', Count, ' * ', Bytes]) :-
    value_for(Scene, Id, ptr, Pointer, Start),
    value_text(Scene, Index, Count).
expression(load(Pointer, Align), Id, Type, Scene, Text) :-
    load_text(Scene, Id, Type, Pointer+0, Align, Number),
    from_number(Scene, Id, Type, Number, Text).
expression(result(Call, Number), Id, Type, Scene, Text) :-
    from_number(Scene, Id, Type, [v, Call, '_', Number], Text).
expression(call(Callee, [_-Pointer|_]), Id, Type, Scene, Text) :-
    is_marker(Callee),
    value_for(Scene, Id, Type, Pointer, Text).
expression(call(Callee, Arguments), _, Type, Scene, Text) :-
    maplist(argument_text(Scene), Arguments, Texts),
    device_call(Callee, Arguments, Type, Texts, Text).

argument_text(Scene, _-Operand, Text) :-
    value_text(Scene, Operand, Text).

pointer_behind(Scene, Operand, Pointer) :-
    definition(Scene, Operand, _, cast(ptrtoint, _, Pointer)).

binary(frem, _, _, A, B, ['fmod(', A, ', ', B, ')']) :-
    !.
binary(Operator, Type, Wrap, A, B, [Left, Sign, Right]) :-
    operator(Operator, Sign, Reading),
    (   Type == i1,
        memberchk(Operator, [add, sub])
    ->  Left-Right = ['1 & (', A]-[B, ')']
    ;   ( Reading == unsigned ; Reading == either, ( Wrap == wraps ; Operator == shl ) )
    ->  maplist(unsigned(Type), [A, B], [Narrow, Right]),
        ( type_bits(Type, Bits), Bits < 32 -> Left = ['(uint)', Narrow] ; Left = Narrow )
    ;   Left-Right = A-B
    ).

operator(add, ' + ', either).
operator(sub, ' - ', either).
operator(mul, ' * ', either).
operator(shl, ' << ', either).
operator(udiv, ' / ', unsigned).
operator(urem, ' % ', unsigned).
operator(lshr, ' >> ', unsigned).
operator(sdiv, ' / ', signed).
operator(srem, ' % ', signed).
operator(ashr, ' >> ', signed).
operator(and, ' & ', signed).
operator(or, ' | ', signed).
operator(xor, ' ^ ', signed).
operator(fadd, ' + ', signed).
operator(fsub, ' - ', signed).
operator(fmul, ' * ', signed).
operator(fdiv, ' / ', signed).

comparison(Predicate, Type, A, B, Text) :-
    (   memberchk(Predicate-Text,
                  [ eq-[A, ' == ', B], ne-[A, ' != ', B], foeq-[A, ' == ', B], fune-[A, ' != ', B],
                    fone-[A, ' < ', B, ' | ', A, ' > ', B], fueq-['!(', A, ' < ', B, ' | ', A, ' > ', B, ')'],
                    ford-[A, ' == ', A, ' & ', B, ' == ', B], funo-[A, ' != ', A, ' | ', B, ' != ', B] ])
    ->  true
    ;   sub_atom(Predicate, Length, 2, 0, Order),
        sub_atom(Predicate, 0, Length, _, Kind),
        memberchk(Order-Sign-Opposite, [lt-' < '-' >= ', le-' <= '-' > ', gt-' > '-' <= ', ge-' >= '-' < ']),
        (   Kind == fu
        ->  Text = ['!(', A, Opposite, B, ')']
        ;   Kind == u
        ->  maplist(unsigned(Type), [A, B], [Left, Right]),
            Text = [Left, Sign, Right]
        ;   Type == i1
        ->  Text = [B, Sign, A]
        ;   Text = [A, Sign, B]
        )
    ).

cast(Kind, From, To, Value, Text) :-
    (   Kind-To == trunc-i1
    ->  Text = [Value, ' & 1']
    ;   From == i1, memberchk(Kind, [sext, sitofp])
    ->  Text = ['-(int)', Value]
    ;   memberchk(Kind, [zext, uitofp, inttoptr])
    ->  unsigned(From, Value, Text)
    ;   Kind == fptoui
    ->  unsigned(To, Value, Text)
    ;   Kind == bitcast
    ->  signed_type(To, Name),
        Text = [as_, Name, '(', Value, ')']
    ;   Text = Value
    ).
