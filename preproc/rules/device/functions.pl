:- module(gpupp_device_functions,
          [ function_syntax/2,          % +Id, -Function
            is_method/1,                % +Id
            parameter_types/3,          % +Id, +Scope, -Types
            call_function/7,            % +Id, +Scope, +Object, +Arguments, +Location, +Env, -Value
            call_member/5,              % +Id, +Object, +Location, +Env, -Value
            function_definition/3,      % +Id, +Scope, -Definition
            variable_entity/4           % +Name, +Type, -Stored, -Entity
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, foldl/6, maplist/3, maplist/4]).
:- use_module(library(error), [existence_error/2]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(pairs), [pairs_keys_values/3]).
:- use_module('../c/tree', [node_text/2]).
:- use_module(conversions).
:- use_module(environment).
:- use_module(errors).
:- use_module(expressions).
:- use_module(initialisers).
:- use_module(marks).
:- use_module(names).
:- use_module(order).
:- use_module(records).
:- use_module(scopes).
:- use_module(statements).
:- use_module(tagged).
:- use_module(types).
:- use_module(values).

/** <module> Functions and calls to them

A function is translated once, when it is first called, with a variable for
each space that its body leaves open. Every call unifies a fresh copy of that
signature with its arguments. emit.pl then writes one copy of the function for
each way in which the loop settles the variables.

A reference is a pointer on the device, and `this` a first parameter.
*/

deepest_calls(200).

%!  function_syntax(+Id:integer, -Function) is det.
%
%   Function has the default arguments, the specifiers and the location of its
%   prototype too.
function_syntax(Id, Function) :-
    syntax(Id, generic(Scope, _, Own)),
    arg(1, Own, Name),
    findall(Prototype,
            ( declared(Name, Scope, function(Other)),
              Other \== Id,
              syntax(Other, generic(_, _, Prototype)),
              arg(4, Prototype, none)
            ),
            Prototypes),
    foldl(merge_prototype, Prototypes, Own, Function).

merge_prototype(function(_, _, Declared, _, More, First), Function0, Function) :-
    Function0 = function(Name, Result, Parameters0, Body, Specifiers0, _),
    (   Body \== none,
        maplist(merge_parameter, Declared, Parameters0, Parameters)
    ->  append(More, Specifiers0, Specifiers),
        Function = function(Name, Result, Parameters, Body, Specifiers, First)
    ;   Function = Function0
    ).

merge_parameter(variable(_, Declared, Given, _, _), variable(Name, Type, Own, Specifiers, At),
                variable(Name, Type, Default, Specifiers, At)) :-
    maplist(adjusted_text, [Declared, Type], [Text, Text]),
    ( Own == none -> Default = Given ; Default = Own ).

adjusted_text(const(Type), Text) :- !, adjusted_text(Type, Text).
adjusted_text(array(Type, _), Text) :- !, adjusted_text(pointer(Type), Text).
adjusted_text(Type, Text) :- node_text(type(Type), Text).

%!  is_method(+Id) is semidet.
is_method(Id) :-
    syntax(Id, generic(Scope, _, _)),
    scope(Scope, _, record(_)),
    function_syntax(Id, function(_, _, _, _, Specifiers, _)),
    \+ memberchk(static, Specifiers),
    \+ memberchk(friend, Specifiers),
    !.

%!  parameter_types(+Id:integer, +Scope, -Types:list) is det.
parameter_types(Id, Scope, Types) :-
    syntax(Id, generic(_, _, function(_, _, Parameters, _, _, At))),
    scope_environment(Scope, Env),
    remembered(parameters(Id, Scope), At, maplist(parameter_type(Env), Parameters), Types).

parameter_type(Env, variable(_, Written, _, _, At), Type) :-
    (   Written = array(Element, _)
    ->  resolve_type(pointer(Element), Env, Type)
    ;   resolve_type(Written, Env, Declared),
        ( Declared = array(Element, _) -> Type = pointer(Element, _) ; Type = Declared )
    ),
    storable(Type, At).

%!  call_member(+Id:integer, +Object, +Location:integer, +Env, -Value) is det.
%
%   Call a method that is no template and has no parameters.
call_member(Id, Object, At, Env, Value) :-
    syntax(Id, generic(Scope, _, _)),
    call_function(Id, Scope, Object, [], At, Env, Value).

%!  call_function(+Id, +Scope, +Object, +Arguments:list, +Location:integer, +Env, -Value) is det.
%
%   Object is `implicit` if the call names none.
call_function(Id, Scope, _, Arguments, At, Env, Value) :-
    forall(member(Argument, Arguments), is_known_integer(Argument)),
    attempt(constant_result(Id, Scope, Arguments, At, Env, Value)),
    !.
call_function(Id, Scope, Object, Arguments, At, Env, Value) :-
    env_frame(Env, frame(_, _, Callers)),
    function_syntax(Id, Function),
    no_recursion(Id-Scope, Function, Callers, At),
    pointer_mode(Mode),
    remembered(function(Id, Scope, Mode), At, translate_for(At, Id, Scope, Function, Callers), Definition),
    Definition = definition(Signature, _, _, Returns, Summary),
    Signature = [Result|Stored],
    Function = function(_, _, Parameters, _, _, _),
    parameter_types(Id, Scope, Types),
    elsewhere(Scope, Env, Inside),
    passed(Parameters, Types, Arguments, At, Env-Inside, Passed0),
    receiver(Id, Object, At, Env, Passed0, Passed),
    maplist(argument_code(At), Stored, Passed, Codes),
    Call = v([function(Id, Scope, Signature), '(gpupp_', Codes, ')', Summary], Result, rvalue),
    ( Returns = reference(_, _) -> dereferenced(Call, Value) ; Value = Call ).

is_known_integer(v(_, _, constant(Integer))) :-
    integer(Integer).

% A `constexpr` function that is one `return` may give a size or a case.
constant_result(Id, Scope, Arguments, At, Outer, Value) :-
    function_syntax(Id, Function),
    Function = function(_, Written, Parameters, block([return(Expression, _)], _), Specifiers, _),
    memberchk(constexpr, Specifiers),
    \+ is_method(Id),
    env_frame(Outer, frame(_, _, Callers)),
    no_recursion(Id-Scope, Function, Callers, At),
    parameter_types(Id, Scope, Types),
    new_environment(Scope, frame(plain, none, [Id-Scope|Callers]), Env0),
    foldl(bind_argument(At), Parameters, Types, Arguments, Env0, Env),
    resolve_type(Written, Env, Declared),
    initial_value(Declared, Expression, At, Env, Value),
    is_known_integer(Value).

bind_argument(At, variable(Name, _, _, _, _), Type, Argument, Env0, Env) :-
    converted(Type, Argument, At, Env0, Value),
    is_known_integer(Value),
    bind(Name, value(Value), Env0, Env).

no_recursion(Key, function(Name, _, _, _, _, _), Callers, At) :-
    deepest_calls(Deepest),
    (   memberchk(Key, Callers)
    ->  node_text(name(Name), Text),
        refuse(At, "'~w' is recursive, and the device has no recursion"-[Text],
               "write it as a loop, with an array of fixed size for a stack if it needs one")
    ;   length(Callers, Deepest)
    ->  refuse(At, "calls on the device nest more than ~d deep"-[Deepest], "write the recursion as a loop")
    ;   true
    ).

passed([], [], [], _, _, []).
passed([variable(_, _, Default, _, _)|Parameters], [Type|Types], Arguments0, At, Env-Inside, [Value|Values]) :-
    (   Arguments0 = [Argument|Arguments]
    ->  true
    ;   expression(Default, Inside, Argument),
        Arguments = []
    ),
    converted(Type, Argument, At, Env, Value),
    passed(Parameters, Types, Arguments, At, Env-Inside, Values).

receiver(Id, Given, At, Env, Values, Passed) :-
    (   is_method(Id)
    ->  (   Given == implicit
        ->  syntax(Id, generic(Record, _, _)),
            this_object(Record, At, Env, Object)
        ;   Object = Given
        ),
        address(Object, At, This),
        Passed = [This|Values]
    ;   Passed = Values
    ).

argument_code(At, Type, Value, [', ', Code]) :-
    Value = v(_, Actual, _),
    link_types(Actual, Type, At),
    operand(2, Value, Code).

%!  function_definition(+Id:integer, +Scope, -Definition) is det.
%
%   A fresh copy of definition([Result|Types], ParameterNames, Body,
%   DeclaredResult, Summary), for a function that has been called. Summary is
%   code that stands for the body at a call.
function_definition(Id, Scope, Definition) :-
    pointer_mode(Mode),
    remembered(function(Id, Scope, Mode), 0, existence_error(function), Definition).

% The user cannot see the library's text, so its errors stand at the call.
translate_for(At, Id, Scope, Function, Callers, Definition) :-
    Goal = translate(Id, Scope, Function, Callers, At, Definition),
    (   in_library(Scope)
    ->  (   catch(catch(Goal, source_error(_, _, _), fail), mistake(_, _), fail)
        ->  true
        ;   arg(1, Function, Name),
            node_text(name(Name), Text),
            refuse(At, "the device's '~w' cannot take these arguments"-[Text], "write what it does in a common block")
        )
    ;   call(Goal)
    ).

translate(Id, Scope, Function, Callers, CallAt, definition([Result|Stored], Names, Code, Returns, Summary)) :-
    Function = function(Name, Written, Parameters, Body, Specifiers, At),
    has_body(Body, Name, CallAt),
    (   in_library(Scope) -> Kind = library
    ;   memberchk(traced, Specifiers) -> Kind = traced
    ;   Kind = plain
    ),
    new_environment(Scope, frame(Kind, returns(Returns, Result), [Id-Scope|Callers]), Env0),
    parameter_types(Id, Scope, Types),
    foldl(bind_parameter, Parameters, Types, Pairs0, 0-Env0, _-Env1),
    bind_this(Id, At, Pairs0, Pairs, Env1, Env),
    pairs_keys_values(Pairs, Names, Stored),
    resolve_type(Written, Env, Returns),
    storable(Returns, At),
    result_type(Returns, Result),
    body(Body, Id, Env, Code),
    ( var(Result) -> Result = void ; true ),
    keeps_no_address_of_this(Name, Stored, At),
    code_weight(Code, Weight),
    changed_spaces(Code, Spaces),
    exclude(is_direct, Spaces, Outside),
    sort(Outside, Changed),
    Summary = [cost(Weight), changes(Changed)].

has_body(unparsed(Error), _, _) :-
    !,
    rethrow(Error).
has_body(Body, Name, At) :-
    (   compound(Body)
    ->  true
    ;   node_text(name(Name), Text),
        refuse(At, "no common block has the body of '~w'"-[Text],
               "put its definition between '#pragma plan common begin' and '#pragma plan common end'")
    ).

result_type(Declared, Result) :-
    (   has_auto(Declared)
    ->  true                            % The first `return` tells.
    ;   Declared = reference(Type, _)
    ->  Result = pointer(Type, _)
    ;   Result = Declared
    ).

bind_parameter(variable(Written, _, _, _, _), Type, DeviceName-Stored, Count0-Env0, Count-Env) :-
    Count is Count0 + 1,
    ( Written == none -> Name = hidden(Count) ; Name = Written ),
    device_name(Name, DeviceName),
    variable_entity(DeviceName, Type, Stored, Entity),
    bind(Name, Entity, Env0, Env).

%!  variable_entity(+DeviceName:atom, +Type, -Stored, -Entity) is det.
%
%   Entity is a local variable of Type, which the device declares as Stored.
variable_entity(Name, Type, Stored, value(Value)) :-
    (   Type = reference(Referent, _)
    ->  Stored = pointer(Referent, Space),
        Value = v(at_pointer(Name), Referent, lvalue(Space))
    ;   Stored = Type,
        Value = v(Name, Type, lvalue(space(private, _)))
    ).

bind_this(Id, At, Pairs0, Pairs, Env0, Env) :-
    (   is_method(Id)
    ->  syntax(Id, generic(Record, _, _)),
        entity_type(record(Record), At, Type),
        This = pointer(Type, _),
        Pairs = [this_-This|Pairs0],
        bind(this, value(v(this_, This, rvalue)), Env0, Env)
    ;   Pairs = Pairs0,
        Env = Env0
    ).

% An object is built in a temporary, and moves from there.
keeps_no_address_of_this(constructor, [pointer(record(_, Spaces), Own)|_], At) :-
    member(Space, Spaces),
    Space == Own,
    !,
    refuse(At, "an object that points into itself cannot be made on the device", "keep an index instead").
keeps_no_address_of_this(_, _, _).

body(Body, Id, Env, Code) :-
    syntax(Id, generic(Record, _, function(Name, _, _, _, _, At))),
    (   Name == constructor
    ->  ( Body = constructor(Initialisers, Block) -> true ; Initialisers = [], Block = Body ),
        initialise_members(Record, Initialisers, At, Env, Members),
        statement(Block, Env, Statements),
        Code = ['{', Members, Statements, ' }']
    ;   statement(Body, Env, Code)
    ).

initialise_members(Record, Initialisers, At, Env, Code) :-
    this_object(Record, At, Env, v(_, Type, _)),
    Type = record(_, Spaces),
    private_pointer(this_, Type, This),
    syntax(Record, record(Name, _, _, _)),
    (   Initialisers = [Name-Delegated]
    ->  initial_value(Type, Delegated, At, Env, Value),
        store(v(at_pointer(This), Type, _), Value, At, Code)
    ;   record_fields(Record, At, Spaces, Fields),
        maplist(initialise_member(Record-This, Initialisers, At, Env), Fields, Code)
    ).

initialise_member(Record-Pointer, Initialisers, At, Env, field(Name, Type, Default), Code) :-
    ( Type = referent(pointer(Referent, _)) -> Declared = reference(Referent, mutable) ; Declared = Type ),
    (   (   memberchk(Name-Given, Initialisers)
        ->  initial_value(Declared, Given, At, Env, Value)
        ;   Default \== none
        ->  local(Env, this, This),
            elsewhere(Record, Env, Bare),
            bind(this, This, Bare, Inside),
            initial_value(Declared, Default, At, Inside, Value)
        ;   default_value(Type, At, Env, Value)
        )
    ->  device_name(Name, Member),
        stored_type(Type, Stored),
        store(v([Pointer, ->, Member], Stored, _), Value, At, Code)
    ;   Code = []
    ).

store(v(Target, Type, _), Value, At, Code) :-
    Value = v(_, Actual, _),
    link_types(Type, Actual, At),
    (   Type = array(_, _)
    ->  initialiser_code(Value, Braces),
        Code = [ ' { ', declaration(Type, gpupp_first), ' = ', Braces, ';',
                 ' for (uint gpupp_byte = 0; gpupp_byte < sizeof gpupp_first; ++gpupp_byte)',
                 ' ((uchar*)', Target, ')[gpupp_byte] = ((uchar*)gpupp_first)[gpupp_byte]; }'
               ]
    ;   operand(2, Value, Source),
        Code = [' ', Target, ' = ', Source, ';']
    ).
