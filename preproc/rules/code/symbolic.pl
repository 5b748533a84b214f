:- module(gpupp_symbolic,
          [ with_symbols/3,             % +Scene0, +Symbols, -Scene
            offset_in/5,                % +Scene, +Pointer, +Root, -Polynomial, -Conditions
            integer_form/5,             % +Scene, +Operand, +Sign, -Polynomial, -Conditions
            is_invariant/1,             % +Polynomial
            type_bits/2                 % ?Type, ?Bits
          ]).
:- use_module(library(lists), [member/2, nth1/3, select/3]).
:- use_module(library(ordsets), [ord_add_element/3, ord_union/3]).
:- use_module(code).
:- use_module(layout).
:- use_module(places).
:- use_module(polynomial).

/** <module> Integers and addresses as polynomials

The symbols are

  - input(Key): the same in all iterations; Key is one of loop/parts.pl
  - index(Level): a variable of the gpu loop
  - trip(Header): how often that inner loop has come round
  - value(Id): anything else, read as signed
  - quotient(A, B), remainder(A, B): C's, of two polynomials
  - base(Root): the address of an object

Arithmetic that may wrap equals its polynomial only under _conditions_, an
ordered set of fits(Polynomial, Bits, Sign), which the host can test.
*/

%!  with_symbols(+Scene0:dict, +Symbols:list(pair), -Scene:dict) is det.
%
%   Symbols has Key-Meaning for the inputs that differ between iterations:
%   index(Level), walks(Bytes) for a pointer that moves so far in each, or `varies`.
with_symbols(Scene0, Symbols, Scene) :-
    new_table(Scene0, values, Forms),
    new_table(Scene0, blocks, Guards),
    Scene = Scene0.put(_{symbols: Symbols, forms: Forms, guards: Guards}).

%!  offset_in(+Scene:dict, +Pointer, +Root, -Polynomial:list, -Conditions:list) is semidet.
%
%   Pointer is so many bytes into Root.
offset_in(Scene, Pointer, Root, Offset, Conditions) :-
    form(Scene, Pointer, form(Address, _, Conditions)),
    linear_in(base(Root), Address, [[]-1], Offset),
    \+ has_symbol(Offset, base(_)).

%!  integer_form(+Scene:dict, +Operand, +Sign:oneof([signed,unsigned,either]), -Polynomial:list,
%!               -Conditions:list) is det.
%
%   With `either`, Polynomial is right modulo the size of the type.
integer_form(Scene, Operand, Sign, Polynomial, Conditions) :-
    form(Scene, Operand, form(Polynomial, Known, Own)),
    (   ( Sign == either ; Known == both ; Known == Sign )
    ->  Conditions = Own
    ;   operand_bits(Scene, Operand, Bits),
        ord_add_element(Own, fits(Polynomial, Bits, Sign), Conditions)
    ).

operand_bits(Scene, Operand, Bits) :-
    ( Operand = int(Type, _) -> true ; definition(Scene, Operand, Type, _) -> true ; Type = i64 ),
    type_bits(Type, Bits).

%!  type_bits(?Type:atom, ?Bits:integer) is semidet.
type_bits(Type, Bits) :-
    memberchk(Type-Bits, [i1-1, i8-8, i16-16, i32-32, i64-64, ptr-64, f32-32, f64-64]).

%!  is_invariant(+Polynomial:list) is semidet.
is_invariant(Polynomial) :-
    \+ ( has_symbol(Polynomial, Symbol), Symbol \= input(_) ).

% form(Polynomial, Sign, Conditions), where Sign tells how the bits are to be read
% for it to be exact: signed, unsigned, both or neither.
form(Scene, Operand, Form) :-
    (   integer(Operand)
    ->  get_dict(forms, Scene, Forms),
        arg(Operand, Forms, Known),
        (   nonvar(Known)
        ->  Form = Known
        ;   Opaque = form([[value(Operand)]-1], signed, []),
            nb_setarg(Operand, Forms, Opaque),      % A cycle ends here.
            ( new_form(Scene, Operand, Found), is_small(Found) -> Own = Found ; Own = Opaque ),
            nb_setarg(Operand, Forms, Own),
            Form = Own
        )
    ;   Operand = int(_, Number)
    ->  constant(Number, Polynomial),
        ( Number >= 0 -> Sign = both ; Sign = signed ),
        Form = form(Polynomial, Sign, [])
    ;   fixed_address(Scene, Operand, Address)
    ->  Form = form(Address, both, [])
    ;   Form = form([[base(Operand)]-1], both, [])
    ).

is_small(form(Polynomial, _, Conditions)) :-
    term_size(Polynomial-Conditions, Cells),
    Cells < 1500,
    \+ ( member(Symbols-Coefficient, Polynomial), ( abs(Coefficient) >= 1 << 63 ; Symbols = [_, _, _, _, _, _|_] ) ).

fixed_address(Scene, Operand, Address) :-
    targets(Scene, Operand, [at(Root, Offset, _)]),
    (   Root = behind(Holder, Slot),
        memberchk(slot(Holder, Slot)-walks(Bytes), Scene.symbols)
    ->  ( Bytes = elements(Size) -> Way = [index(0), input(stride)]-Size ; Way = [index(0)]-Bytes ),
        Start = [[base(Root)]-1, Way]
    ;   symbol(base(Root), Start)
    ),
    plus_number(Start, Offset, Address).

new_form(Scene, Id, Form) :-
    instruction(Scene, Id, Type, Operation),
    get_dict(inputs, Scene, Inputs),
    arg(Id, Inputs, Input),
    (   Type == ptr,
        fixed_address(Scene, Id, Address)
    ->  Form = form(Address, both, [])
    ;   nonvar(Input)
    ->  input_form(Input, Scene, Form)
    ;   memberchk(Type, [i8, i16, i32, i64, ptr]),
        operation_form(Operation, Id, Scene, Form)
    ).

input_form(value(Root, Offset, Type), Scene, form(Polynomial, Sign, [])) :-
    memberchk(Type, [i8, i16, i32, i64]),
    (   memberchk(value(Root, Offset, Type)-Meaning, Scene.symbols)
    ->  Meaning = index(_),
        symbol(Meaning, Polynomial)
    ;   symbol(input(value(Root, Offset, Type)), Polynomial)
    ),
    root_type(Scene, Root, Holder),
    scalar_sign(Holder, Offset, Type, Sign).
input_form(slot(Root, Offset), Scene, form(Address, both, [])) :-
    root_slot(Scene, Root, Offset, Slot),
    (   Slot = within(First)
    ->  Address = [[base(behind(Root, First))]-1, [input(distance(Root, First, Offset))]-1]
    ;   symbol(base(behind(Root, Offset)), Address)
    ).

operation_form(binary(Operator, A, B, Wrap), _, Scene, Form) :-
    binary_form(Operator, A, B, Wrap, Scene, Form).
operation_form(cast(Kind, From, A), _, Scene, form(Polynomial, Sign, Conditions)) :-
    From \== i1,
    memberchk(Kind-Read-Sign, [ sext-signed-signed, zext-unsigned-both, trunc-either-neither, ptrtoint-either-both,
                                inttoptr-either-both ]),
    integer_form(Scene, A, Read, Polynomial, Conditions),
    \+ ( Kind == zext, memberchk(From, [i8, i16]), has_symbol(Polynomial, value(_)) ).
operation_form(member(Pointer, Bytes), _, Scene, form(Address, both, Conditions)) :-
    integer_form(Scene, Pointer, either, Start, Conditions),
    plus_number(Start, Bytes, Address).
operation_form(element(Pointer, Index, Bytes), _, Scene, form(Address, both, Conditions)) :-
    operands(Scene, either, Pointer, Index, Start, Count, Conditions),
    scaled(Bytes, Count, Step),
    sum(Start, Step, Address).
operation_form(phi(Incoming), Id, Scene, Form) :-
    block_of(Scene, Id, Header),
    (   loop(Scene, Header, loop(_, _, Latch, _, _, _))
    ->  select(Latch-Next, Incoming, [_-First]),
        counter_form(Scene, Id, Header, First, Next, Form)
    ;   common_form(Scene, Incoming, Form)
    ).
operation_form(parameter, Id, Scene, Form) :-
    block_of(Scene, Id, Block),
    function_of(Scene, Block, Symbol),
    function(Scene, Symbol, function(_, Parameters, _, _, _)),
    nth1(Number, Parameters, Id-_),
    findall(Argument, ( instruction(Scene, _, _, call(defined(Symbol), Arguments)), nth1(Number, Arguments, Argument) ),
            Given),
    common_form(Scene, Given, Form),
    Form = form(Polynomial, _, _),
    \+ has_symbol(Polynomial, value(_)).

common_form(Scene, [_-First|Others], Form) :-
    form(Scene, First, Form),
    forall(member(_-Other, Others), ( form(Scene, Other, Same), Same == Form )).

operands(Scene, Sign, A, B, Left, Right, Conditions) :-
    integer_form(Scene, A, Sign, Left, First),
    integer_form(Scene, B, Sign, Right, Second),
    ord_union(First, Second, Conditions).

binary_form(Operator, A, B, Wrap, Scene, form(Polynomial, Sign, Conditions)) :-
    memberchk(Operator-Combine, [add-sum, sub-difference, mul-product]),
    ( Wrap == nsw -> Read-Sign = signed-signed ; Read-Sign = either-neither ),
    operands(Scene, Read, A, B, Left, Right, Conditions),
    call(Combine, Left, Right, Polynomial).
binary_form(shl, A, int(Type, Count), Wrap, Scene, Form) :-
    between(0, 62, Count),
    Factor is 1 << Count,
    binary_form(mul, A, int(Type, Factor), Wrap, Scene, Form).
binary_form(Shift, A, int(Type, Count), _, Scene, form(Polynomial, both, Conditions)) :-
    memberchk(Shift-Sign, [lshr-unsigned, ashr-signed]),
    between(1, 62, Count),
    Divisor is 1 << Count,
    operands(Scene, Sign, A, int(Type, Divisor), Left, Right, Own),
    \+ has_symbol(Left, value(_)),
    symbol(quotient(Left, Right), Polynomial),
    ord_add_element(Own, fits(Left, 64, unsigned), Conditions).
binary_form(Operator, A, B, _, Scene, form(Polynomial, Sign, Conditions)) :-
    memberchk(Operator-Sign-Name, [ sdiv-signed-quotient, udiv-unsigned-quotient, srem-signed-remainder,
                                    urem-unsigned-remainder ]),
    operands(Scene, Sign, A, B, Left, Right, Conditions),
    \+ ( member(Side, [Left, Right]), ( has_symbol(Side, value(_)) ; has_symbol(Side, base(_)) ) ),
    Symbol =.. [Name, Left, Right],
    symbol(Symbol, Polynomial).

counter_form(Scene, Id, Header, First, Next, form(Polynomial, Sign, Conditions)) :-
    increment(Scene, Id, Next, 8, Step, Wrap, StepConditions),
    \+ ( has_symbol(Step, Symbol), ( Symbol = value(_) ; Symbol = base(_) ; Symbol = trip(Inner), Inner >= Header ) ),
    (   instruction(Scene, Id, ptr, _)
    ->  Read-Sign = either-both
    ;   Wrap == nsw
    ->  Read-Sign = signed-signed
    ;   Read-Sign = either-neither
    ),
    integer_form(Scene, First, Read, Start, StartConditions),
    product(Step, [[trip(Header)]-1], Gone),
    sum(Start, Gone, Polynomial),
    ord_union(StartConditions, StepConditions, Conditions).

% Value is Counter plus Step.
increment(Scene, Counter, Value, Depth0, Step, Wrap, Conditions) :-
    (   Value == Counter
    ->  Step-Wrap-Conditions = []-nsw-[]
    ;   Depth0 > 0,
        Depth is Depth0 - 1,
        definition(Scene, Value, _, Operation),
        step_of(Operation, Before, Amount, Factor, Own),
        increment(Scene, Counter, Before, Depth, Earlier, EarlierWrap, EarlierConditions)
    ->  ( Own == nsw -> Read-Wrap = signed-EarlierWrap ; Read-Wrap = either-wraps ),
        integer_form(Scene, Amount, Read, Count, AmountConditions),
        scaled(Factor, Count, Added),
        sum(Earlier, Added, Step),
        ord_union(EarlierConditions, AmountConditions, Conditions)
    ).

step_of(binary(add, A, B, Wrap), A, B, 1, Wrap).
step_of(binary(add, A, B, Wrap), B, A, 1, Wrap).
step_of(binary(sub, A, B, Wrap), A, B, -1, Wrap).
step_of(element(Pointer, Index, Bytes), Pointer, Index, Bytes, wraps).
step_of(member(Pointer, Bytes), Pointer, int(i64, Bytes), 1, wraps).
