:- module(gpupp_device_expressions,
          [ expression/3,               % +Syntax, +Env, -Value
            expressions/3,              % +Syntaxes, +Env, -Values
            rvalue/3,                   % +Syntax, +Env, -Value
            condition/3,                % +Syntax, +Env, -Value
            entity_value/5,             % +Entity, +Name, +Location, +Env, -Value
            this_object/4               % +Record, +Location, +Env, -Object
          ]).
:- use_module('../c/literals').
:- use_module('../c/tree', [location/2, node_text/2]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [append/3, member/2, nth0/3]).
:- use_module(calls).
:- use_module(constants).
:- use_module(conversions).
:- use_module(environment).
:- use_module(errors).
:- use_module(initialisers).
:- use_module(lambdas).
:- use_module(names).
:- use_module(operators).
:- use_module(records).
:- use_module(scopes).
:- use_module(types).
:- use_module(values).

/** <module> Expressions of the syntax tree to values

The node translated(Value, Location) stands for a value that is already there.
Braces give v(Items, list, rvalue), which waits for the type that it initialises.
*/

%!  expression(+Syntax, +Env, -Value) is det.
expression(Syntax, Env, Value) :-
    (   translate(Syntax, Env, Found)
    ->  Value = Found
    ;   location(Syntax, At),
        mistake(At, "this expression does not fit the types in it")
    ).

%!  expressions(+Syntaxes:list, +Env, -Values:list) is det.
expressions([], _, []).
expressions([Syntax|Syntaxes], Env, [Value|Values]) :-
    expression(Syntax, Env, Value),
    expressions(Syntaxes, Env, Values).

%!  rvalue(+Syntax, +Env, -Value) is det.
rvalue(Syntax, Env, Value) :-
    expression(Syntax, Env, Unread),
    load(Unread, Value).

%!  condition(+Syntax, +Env, -Value) is det.
%
%   Value is an integer or a pointer that is zero if Syntax is false.
condition(Syntax, Env, Value) :-
    expression(Syntax, Env, Unread),
    location(Syntax, At),
    truth(Unread, At, Env, Value).

translate(translated(Value, _), _, Value).
translate(literal(Kind, Text, At), _, Value) :-
    (   literal(Kind, Text, At, Found)
    ->  Value = Found
    ;   refuse(At, "this kind of literal cannot be used on the device",
               "write a plain number, character or string")
    ).
translate(id(Name, At), Env, Value) :-
    (   lookup(Name, At, Env, Entity)
    ->  entity_value(Entity, Name, At, Env, Value)
    ;   macro_constant(Name, At, Value)
    ->  true
    ;   unknown_name(Name, At)
    ).
translate(unary(Operator, Syntax, At), Env, Value) :-
    expression(Syntax, Env, Operand),
    (   overloaded(Operator, [Operand], At, Env, Value)
    ->  true
    ;   unary(Operator, Operand, At, Env, Value)
    ).
translate(postfix(Operator, Syntax, At), Env, Value) :-
    expression(Syntax, Env, Operand),
    integer_value(int, 0, Dummy),
    (   overloaded(Operator, [Operand, Dummy], At, Env, Value)
    ->  true
    ;   postfix(Operator, Operand, At, Value)
    ).
translate(binary(Operator, First, Second, At), Env, Value) :-
    expressions([First, Second], Env, [Left, Right]),
    (   overloaded(Operator, [Left, Right], At, Env, Value)
    ->  true
    ;   memberchk(Operator, [&&, '||'])
    ->  logical(Operator, Left, Right, arm(At, "~w ~w"-[Operator, node(Second)]), Env, Value)
    ;   binary(Operator, Left, Right, At, Env, Value)
    ).
translate(assign(Operator, First, Second, At), Env, Value) :-
    expressions([First, Second], Env, [Left, Right]),
    (   overloaded(Operator, [Left, Right], At, Env, Value)
    ->  true
    ;   assignment(Operator, Left, Right, At, Env, Value)
    ).
translate(conditional(Test, Then, Else, At), Env, Value) :-
    condition(Test, Env, Truth),
    expressions([Then, Else], Env, [Left, Right]),
    choice(Truth, Left-arm(At, "~w ?"-[node(Test)]), Right-arm(At, "~w ? ... :"-[node(Test)]), At, Env, Value).
translate(index(First, Second, At), Env, Value) :-
    expressions([First, Second], Env, [Left, Right]),
    (   overloaded('[]', [Left, Right], At, Env, Value)
    ->  true
    ;   subscript(Left, Right, At, Env, Value)
    ).
translate(member(Syntax, Name, At), Env, Value) :-
    expression(Syntax, Env, Object),
    (   Name = position(Position)
    ->  part_at(Position, Object, At, Env, Value)
    ;   Object = v(_, record(Id, _), _),
        members(Id, Name, At, value(Static))
    ->  Value = Static
    ;   field_value(Object, Name, At, Value)
    ).
translate(call(Callee, Arguments, At), Env, Value) :-
    call_expression(Callee, Arguments, At, Env, Value).
translate(cast(_, Written, Syntax, At), Env, Value) :-
    resolve_type(Written, Env, Type),
    expression(Syntax, Env, Operand),
    explicitly_converted(Type, Operand, At, Env, Value).
translate(construct(Written, Initialiser, At), Env, Value) :-
    resolve_type(Written, Env, Type),
    storable(Type, At),
    initial_value(Type, Initialiser, At, Env, Value).
translate(sizeof(Operand, At), Env, Value) :-
    measure(sizeof, Operand, At, Env, Value).
translate(alignof(Operand, At), Env, Value) :-
    measure('__alignof__', Operand, At, Env, Value).
translate(braces(Items, _), Env, v(Values, list, rvalue)) :-
    expressions(Items, Env, Values).
translate(designated(Name, Syntax, _), Env, designated(Name, Value)) :-
    expression(Syntax, Env, Value).
translate(lambda(Captures, Function, At), Env, Value) :-
    closure(Captures, Function, At, Env, Value).
translate(throw(_, At), _, _) :-
    refuse(At, "'throw' cannot run on the device",
           "record the failure in an array or a reduction, and act on it after the loop").

% What a structured binding names.
part_at(Position, Object, At, Env, Value) :-
    (   Object = v(_, record(Id, _), _)
    ->  record_fields(Id, At, _, Fields),
        (   in_library(Id), Fields = [field(elements, _, _)]
        ->  field_value(Object, elements, At, Elements),
            part_at(Position, Elements, At, Env, Value)
        ;   nth0(Position, Fields, field(Name, _, _)),
            field_value(Object, Name, At, Value)
        )
    ;   integer_value(int, Position, Index),
        subscript(Object, Index, At, Env, Value)
    ).

literal(number, Text, At, Value) :-
    (   integer_literal(Text, Integer, Type)
    ->  integer_value(Type, Integer, Value)
    ;   floating_literal(Text, Digits, Type),
        storable(Type, At),
        ( Type == float -> Code = [Digits, f] ; Code = [needs(double), Digits] ),
        Value = v(Code, Type, constant(unknown))
    ).
literal(char, Text, _, Value) :-
    literal_bytes(Text, [Byte]),
    integer_value(char, Byte, Value).
literal(string, Texts, _, v(string(Bytes), array(char, Size), lvalue(space(constant, _)))) :-
    foldl(add_bytes, Texts, Bytes, []),
    length([0|Bytes], Size).
literal(bool, Text, _, Value) :-
    ( Text == true -> Bit = 1 ; Bit = 0 ),
    integer_value(bool, Bit, Value).
literal(nullptr, _, _, v('0', null, rvalue)).

add_bytes(Text, Bytes, Tail) :-
    literal_bytes(Text, Front),
    append(Front, Tail, Bytes).

%!  entity_value(+Entity, +Name, +Location:integer, +Env, -Value) is det.
entity_value(value(Value), _, _, _, Value) :- !.
entity_value(parameter(Number, Shape, Type, Code), _, _, _, Value) :-
    !,
    (   Shape == value
    ->  parameter_space(private, Number, Space),
        Value = v(Code, Type, lvalue(Space))
    ;   parameter_space(global, Number, Space),
        Value = v([mention(Number), Code], pointer(Type, Space), rvalue)
    ).
entity_value(field(Record, Name), _, At, Env, Value) :-
    !,
    this_object(Record, At, Env, Object),
    field_value(Object, Name, At, Value).
entity_value(functions(Ids, Explicit), Name, At, _, v('0', callable(functions(Ids, Explicit)), rvalue)) :-
    Ids = [Id|_],
    syntax(Id, generic(Scope, _, _)),
    \+ in_library(Scope),
    !,
    (   findall(Other, ( member(Other, Ids), \+ syntax(Other, generic(_, _, function(_, _, _, none, _, _))) ), [_, _|_])
    ->  node_text(name(Name), Text),
        refuse(At, "the device cannot pass on '~w', which is overloaded"-[Text], "wrap the call in a lambda")
    ;   true
    ).
entity_value(Entity, Name, At, _, _) :-
    (   atom(Name),
        Entity \= record(_),
        Entity \= type(_)
    ->  unknown_name(Name, At)          % A host variable may share a name with std's `size` or `min`.
    ;   node_text(name(Name), Text),
        mistake(At, "'~w' is not a value"-[Text])
    ).

%!  this_object(+Record:integer, +Location:integer, +Env, -Object) is det.
this_object(Record, At, Env, Object) :-
    (   local(Env, this, value(This)),
        This = v(_, pointer(record(Record, _), _), _)
    ->  dereferenced(This, Object)
    ;   refuse(At, "this member has no object here", "name the object, or copy the member to a local variable")
    ).

measure(Operator, Operand, At, Env, Value) :-
    measured_type(Operand, At, Env, Measured),
    ( Measured = reference(Type, _) -> true ; Type = Measured ),
    storable(Type, At),
    \+ has_auto(Type),
    (   scalar_bytes(Operator, Type, Bytes)
    ->  integer_value(ulong, Bytes, Value)
    ;   Value = v(op(14, ['(ulong)', Operator, '(', type(Type), ')']), ulong, constant(unknown))
    ).

measured_type(type(named(Name, At)), _, Env, Type) :-
    !,                                  % A variable may hide the type.
    measured_type(id(Name, At), At, Env, Type).
measured_type(type(Written), _, Env, Type) :-
    !,
    resolve_type(Written, Env, Type).
measured_type(id(Name, At), _, Env, Type) :-
    lookup(Name, At, Env, Entity),
    (   Entity = parameter(_, Shape, _, _), Shape \== value
    ->  refuse(At, "the size of the array parameter '~w' is not known on the device"-[Name],
               "pass the number of elements as a parameter")
    ;   entity_type(Entity, At, Type)
    ),
    !.
measured_type(Syntax, _, Env, Type) :-
    expression(Syntax, Env, v(_, Found, _)),
    fresh_type(Found, Type).

scalar_bytes(_, Type, Bytes) :- scalar(Type, _, Bytes, _), !.
scalar_bytes(_, pointer(_, _), 8) :- !.
scalar_bytes(Operator, enum(_, Type), Bytes) :- !, scalar_bytes(Operator, Type, Bytes).
scalar_bytes(sizeof, array(Type, Size), Bytes) :-
    integer(Size),
    scalar_bytes(sizeof, Type, Each),
    Bytes is Size * Each.
