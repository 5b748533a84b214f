:- module(gpupp_device_operators,
          [ unary/5,                    % +Operator, +Operand, +Location, +Env, -Value
            postfix/4,                  % +Operator, +Operand, +Location, -Value
            binary/6,                   % +Operator, +Left, +Right, +Location, +Env, -Value
            logical/6,                  % +Operator, +Left, +Right, +Arm, +Env, -Value
            assignment/6,               % +Operator, +Target, +Source, +Location, +Env, -Value
            choice/6,                   % +Truth, +Then, +Else, +Location, +Env, -Value
            subscript/5                 % +Array, +Index, +Location, +Env, -Value
          ]).
:- use_module('../c/expressions', [precedence/2]).
:- use_module('../c/literals', [integer_operation/4]).
:- use_module(conversions).
:- use_module(marks).
:- use_module(order, [changed_spaces/2]).
:- use_module(tagged).
:- use_module(types).
:- use_module(values).

/** <module> The built-in operators

Each takes operands that have not been read yet, and fails if their types do
not fit. Integer constants are worked out, since sizes and templates need them.
*/

%!  unary(+Operator:atom, +Operand, +Location:integer, +Env, -Value) is semidet.
unary(Operator, Function, _, _, Function) :-
    Function = v(_, callable(_), _),
    memberchk(Operator, [&, *]),
    !.
unary(&, Operand, At, _, Value) :-
    !,
    address(Operand, At, Value).
unary(*, Operand, _, _, Value) :-
    !,
    load(Operand, Pointer),
    dereferenced(Pointer, Value).
unary(!, Operand, At, Env, Value) :-
    !,
    truth(Operand, At, Env, Truth),
    prefixed(!, 0-(==), bool, Truth, Value).
unary(Step, Operand, At, _, Value) :-
    memberchk(Step-Operator, [(++)-(+=), (--)-(-=)]),
    !,
    lvalue(Operand, At, Target),
    Target = v(_, Type, _),
    accessed(update, Target, Step, [], Code),
    Value = v(op(14, [Code, cost(1)]), Type,
              either(gpupp_device_operators:assigned(Target, update, Operator, '1', At))).
unary(Operator, Operand, At, Env, Value) :-
    scalar_value(Operand, At, Env, Scalar),
    Scalar = v(_, Type, _),
    (   Type = pointer(_, _)
    ->  Value = Scalar
    ;   promoted(Type, Promoted),
        memberchk(Operator-AsBinary, [(+)-(0-(+)), (-)-(0-(-)), (~)-(-1-(^))]),
        prefixed(Operator, AsBinary, Promoted, Scalar, Value)
    ).

prefixed(Operator, Left-Binary, Type, Operand, Value) :-
    (   known(Operand, Right)
    ->  integer_operation(Binary, Left, Right, Integer),
        integer_value(Type, Integer, Value)
    ;   operand(15, Operand, Code),
        derived_category([Operand], Category),
        Value = v(op(14, [Operator, Code]), Type, Category)
    ).

known(v(_, _, constant(Integer)), Integer) :-
    integer(Integer).

%!  postfix(+Operator:atom, +Operand, +Location:integer, -Value) is det.
postfix(Operator, Operand, At, v([Code, cost(1)], Type, rvalue)) :-
    lvalue(Operand, At, Target),
    Target = v(_, Type, _),
    accessed(update, Target, [], Operator, Code).

%!  binary(+Operator:atom, +Left, +Right, +Location:integer, +Env, -Value) is semidet.
binary(',', v(Effect, _, _), Right, At, _, v(['(', Effect, ', ', Code, ')'], Type, Category)) :-
    !,
    load(Right, v(Code, Loaded, _)),
    (   is_lvalue(Right)
    ->  Right = v(_, Type, _),
        Category = either(gpupp_device_operators:after(Effect, Right, At))
    ;   Type = Loaded,
        Category = rvalue
    ).
binary(Operator, First, Second, At, Env, Value) :-
    scalar_value(First, At, Env, Left),
    scalar_value(Second, At, Env, Right),
    Left = v(_, LeftType, _),
    Right = v(_, RightType, _),
    precedence(Operator, Precedence),
    operation_type(Operator, Precedence, LeftType, RightType, At, Operands, Type),
    (   known(Left, A0), known(Right, B0),
        wrapped(Operands, A0, A),
        ( is_shift(Operator) -> B = B0 ; wrapped(Operands, B0, B) ),
        integer_operation(Operator, A, B, Integer)
    ->  integer_value(Type, Integer, Value)
    ;   cost(Operator, Right, Cost),
        infix(Operator, Precedence, Left, Right, Code),
        derived_category([Left, Right], Category),
        Value = v(op(Precedence, [Code, cost(Cost)]), Type, Category)
    ).

after(Effect, Right, At, Lvalue) :-
    address(Right, At, v(Code, Type, _)),
    dereferenced(v(['(', Effect, ', ', Code, ')'], Type, rvalue), Lvalue).

infix(Operator, Precedence, Left, Right, [LeftCode, ' ', Operator, ' ', RightCode]) :-
    Above is Precedence + 1,
    operand(Precedence, Left, LeftCode),
    operand(Above, Right, RightCode).

is_shift(<<).
is_shift(>>).

is_comparison(Precedence) :-
    ( precedence(==, Precedence) ; precedence(<, Precedence) ),
    !.

operation_type(Operator, Precedence, Left, Right, _, Operands, Type) :-
    is_arithmetic(Left),
    is_arithmetic(Right),
    !,
    ( is_shift(Operator) -> promoted(Left, Operands) ; common_type(Left, Right, Operands) ),
    ( is_comparison(Precedence) -> Type = bool ; Type = Operands ).
operation_type(Operator, Precedence, Left, Right, At, none, Type) :-
    (   Left = pointer(_, Space), Right = pointer(_, Other)
    ->  link_types(pointer(void, Space), pointer(void, Other), At),
        ( Operator == (-) -> Type = long ; is_comparison(Precedence), Type = bool )
    ;   is_comparison(Precedence)
    ->  Type = bool
    ;   Left = pointer(_, _)
    ->  Type = Left
    ;   Type = Right
    ).

cost(Operator, Right, Cost) :-
    (   memberchk(Operator, [/, '%', /=, '%='])
    ->  ( known(Right, _) -> Cost = 3 ; Cost = 10 )
    ;   Cost = 1
    ).

%!  logical(+Operator:atom, +Left, +Right, +Arm, +Env, -Value) is det.
%
%   Arm describes the right operand, as for counted_expression/4.
logical(Operator, First, Second, Arm, Env, Value) :-
    Arm = arm(At, _),
    truth(First, At, Env, Left),
    truth(Second, At, Env, Right0),
    (   known(Left, A), known(Right0, B)
    ->  integer_operation(Operator, A, B, Integer),
        integer_value(bool, Integer, Value)
    ;   precedence(Operator, Precedence),
        counted_expression(Arm, Env, Right0, Right),
        infix(Operator, Precedence, Left, Right, Code),
        derived_category([Left, Right], Category),
        Value = v(op(Precedence, [Code, cost(1)]), bool, Category)
    ).

%!  assignment(+Operator:atom, +Target, +Source, +Location:integer, +Env, -Value) is semidet.
assignment(=, Left, Source, At, Env, Value) :-
    Left = v(Place, record(Id, Spaces), _),
    compound(Place),
    ( changed_spaces(Place, [_|_]) ; Source = v(Effect, _, _), changed_spaces(Effect, [_|_]) ),
    !,                                  % C++ takes the right side first; for a struct, C compilers do not.
    converted(record(Id, Spaces), Source, At, Env, Right),
    operand(2, Right, Code),
    Copy = temporary(_, record(Id, Spaces)),
    plain_assignment(=, Left, v(Copy, record(Id, Spaces), rvalue), At, Env, Assigned),
    binary(',', v([Copy, ' = ', Code], void, rvalue), Assigned, At, Env, Value).
assignment(Operator, Left, Source, At, Env, Value) :-
    plain_assignment(Operator, Left, Source, At, Env, Value).

plain_assignment(Operator, Left, Source, At, Env, Value) :-
    lvalue(Left, At, Target),
    Target = v(_, Type, _),
    Type \= array(_, _),
    (   Operator == (=)
    ->  converted(Type, Source, At, Env, Right),
        Access = write,
        Cost = 0
    ;   scalar_value(Target, At, Env, _),
        scalar_value(Source, At, Env, Right),
        Access = update,
        cost(Operator, Right, Cost)
    ),
    operand(2, Right, Code),
    (   is_dispatched(Target)
    ->  Right = v(_, RightType, _),
        Copy = temporary(_, RightType),
        accessed(Access, Target, [], [' ', Operator, ' ', Copy], Store),
        Whole = ['(', Copy, ' = ', Code, ', ', Store, ')']
    ;   accessed(Access, Target, [], [' ', Operator, ' ', Code], Whole)
    ),
    Value = v(op(2, [Whole, cost(Cost)]), Type,
              either(gpupp_device_operators:assigned(Target, Access, Operator, Code, At))).

assigned(Target, Access, Operator, Source, At, Lvalue) :-
    address(Target, At, v(Address, Type, _)),
    Pointer = temporary(_, Type),
    dereferenced(v(Pointer, Type, rvalue), Object),
    accessed(Access, Object, [], [' ', Operator, ' ', Source], Store),
    Code = ['(', Pointer, ' = ', Address, ', ', Store, ', ', Pointer, ')'],
    dereferenced(v(Code, Type, rvalue), Lvalue).

%!  choice(+Truth, +Then, +Else, +Location:integer, +Env, -Value) is semidet.
%
%   The conditional operator. Then and Else are Value-Arm pairs.
choice(Truth, Then-ThenArm, Else-ElseArm, At, Env, Value) :-
    load(Then, v(_, ThenType, _)),
    load(Else, v(_, ElseType, _)),
    choice_type(ThenType, ElseType, Type),
    converted(Type, Then, At, Env, Left0),
    converted(Type, Else, At, Env, Right0),
    (   known(Truth, Bit), derived_category([Left0, Right0], constant(_))
    ->  ( Bit =\= 0 -> Value = Left0 ; Value = Right0 )
    ;   counted_expression(ThenArm, Env, Left0, Left),
        counted_expression(ElseArm, Env, Right0, Right),
        choice_code(Truth, Left, Right, Code),
        (   is_lvalue(Then), is_lvalue(Else),
            Then = v(_, Same, _), Else = v(_, Other, _), same_type(Same, Other)
        ->  Value = v(Code, Same, either(gpupp_device_operators:chosen(Truth, Then, Else, At)))
        ;   ( is_aggregate(Type) -> Category = rvalue ; derived_category([Truth, Left, Right], Category) ),
            Value = v(Code, Type, Category)
        )
    ).

choice_type(Then, Else, Type) :-
    (   same_type(Then, Else)
    ->  Type = Then
    ;   is_arithmetic(Then), is_arithmetic(Else)
    ->  common_type(Then, Else, Type)
    ;   ( Then = pointer(_, _) ; Then = record(_, _) ),
        Else \= pointer(void, _)
    ->  Type = Then
    ;   Type = Else
    ).

choice_code(Truth, Left, Right, op(3, [Test, ' ? ', Then, ' : ', Else, cost(1)])) :-
    operand(4, Truth, Test),
    operand(3, Left, Then),
    operand(3, Right, Else).

chosen(Truth, Then, Else, At, Lvalue) :-
    address(Then, At, Left),
    address(Else, At, Right),
    Left = v(_, Type, _),
    Right = v(_, Other, _),
    link_types(Type, Other, At),
    choice_code(Truth, Left, Right, Code),
    dereferenced(v(Code, Type, rvalue), Lvalue).

%!  subscript(+Array, +Index, +Location:integer, +Env, -Value) is semidet.
subscript(v(Code, host(How), lvalue(Space)), Index, At, Env, Value) :-
    Index = v(_, Type, _),
    is_arithmetic(Type),
    !,                                  % A member of a struct that only the host knows.
    Element = host(spelled('::std::remove_extent_t<~w>', [host(How)])),
    subscript(v(Code, pointer(Element, Space), rvalue), Index, At, Env, Value).
subscript(First, Second, At, Env, v([ArrayCode, '[', IndexCode, ']', cost(1)], Type, lvalue(Space))) :-
    scalar_value(First, At, Env, Left),
    scalar_value(Second, At, Env, Right),
    ( Left = v(_, pointer(_, _), _) -> Given = Left, Index = Right ; Given = Right, Index = Left ),
    untagged(Given, Array),
    Array = v(_, pointer(Type, Space), _),
    operand(15, Array, ArrayCode),
    operand(2, Index, IndexCode).
