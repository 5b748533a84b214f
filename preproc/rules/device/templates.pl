:- module(gpupp_device_templates,
          [ template_argument/3,        % +Env, +Syntax, -Argument
            instance/4,                 % +Generic, +Arguments, +Location, -Entity
            host_argument/2,            % +Argument, -Text
            function_instance/5         % +Id, +Explicit, +Values, +Location, -Scope
          ]).
:- use_module(library(apply), [foldl/5, maplist/3]).
:- use_module(library(lists), [append/3, member/2, selectchk/3]).
:- use_module('../c/tree', [location/2]).
:- use_module(constants).
:- use_module(environment).
:- use_module(errors).
:- use_module(expressions).
:- use_module(names).
:- use_module(scopes).
:- use_module(standard).
:- use_module(types).
:- use_module(values).

/** <module> Instances of templates

An instance is the template's declaration in a scope that binds its parameters.
An Argument is the entity type(Type) or value(Value).
*/

%   The arguments of a record that is an instance, for deduction.
:- dynamic record_arguments/3.          % Record, Template, Arguments

%!  template_argument(+Env, +Syntax, -Argument) is det.
template_argument(Env, type(Syntax), type(Type)) :-
    Syntax \= named(instance(_, _), _),
    !,
    resolve_type(Syntax, Env, Type).
template_argument(Env, Syntax, type(Type)) :-
    ( Syntax = id(Name, At) ; Syntax = type(named(Name, At)) ),
    lookup(Name, At, Env, Entity),
    entity_type(Entity, At, Found),
    !,
    fresh_type(Found, Type).
template_argument(Env, Syntax, value(Value)) :-
    ( Syntax = type(named(Name, At)) -> Expression = id(Name, At) ; Expression = Syntax ),
    rvalue(Expression, Env, Value),
    (   Value = v(_, _, constant(_))
    ->  true
    ;   location(Expression, Where),
        refuse(Where, "this template argument cannot be worked out for the device",
               "give the value a name of its own with constexpr, and use that here")
    ).

%!  instance(+Generic, +Arguments:list, +Location:integer, -Entity) is det.
instance(functions(Functions, _), Arguments, _, functions(Functions, Arguments)) :- !.
instance(record(Id), Arguments, At, Entity) :-
    record_arguments(Id, Template, _),
    !,
    instance(template(Template), Arguments, At, Entity).
instance(template(Id), Arguments, At, Entity) :-
    syntax(Id, generic(Parent, Parameters, Declaration)),
    given(Parameters, Arguments, Bindings),
    binding_scope(Id, Parent, Parameters, Bindings, At, Scope),
    !,
    arg(1, Declaration, Name),
    remembered(instance(Scope), At, declare_instance(Id, Scope, Declaration), Inner),
    members(Inner, Name, At, Entity).
instance(Generic, Arguments, _, Entity) :-
    standard_instance(Generic, Arguments, Entity),
    !.
instance(_, _, At, _) :-
    mistake(At, "these template arguments do not fit").

declare_instance(Template, Scope, Declaration, Inner) :-
    syntax(Template, generic(Parent, Parameters, _)),
    arg(1, Declaration, Name),
    maplist(bound_argument(Scope), Parameters, Arguments),
    (   Declaration = record(_, _, _, _)
    ->  (   host_name(Parent, Name, Base), Base \== none,
            maplist(host_argument, Arguments, Texts)
        ->  atomic_list_concat(Texts, ', ', List),
            format(atom(HostName), '~w<~w>', [Base, List])
        ;   HostName = none
        ),
        declare_record(Scope, Declaration, HostName, Inner),
        assertz(record_arguments(Inner, Template, Arguments))
    ;   new_scope(Scope, block, Inner),
        declare(Inner, Declaration)
    ).

bound_argument(Scope, Parameter, Argument) :-
    arg(1, Parameter, Name),
    once(declared(Name, Scope, known(Argument))).

%!  host_argument(+Argument, -Text) is semidet.
%
%   Text is Argument in C++, if it can be spelled exactly.
host_argument(type(Type), Text) :-
    \+ Type = enum(_, _),
    \+ holds_pointer(Type),
    host_type(Type, Text).
host_argument(value(Value), Text) :-
    \+ Value = v(_, enum(_, _), _),
    constant_size(Value, Size),
    ( Size = computed(_, Text) -> Text \== none ; Text = Size ).

given(_, [], []) :- !.
given([Parameter|Parameters], [Argument|Arguments], [Name-Argument|Bindings]) :-
    ( Parameter = typename(Name, _), Argument = type(_)
    ; Parameter = variable(Name, _, _, _, _), Argument = value(_)
    ),
    !,
    given(Parameters, Arguments, Bindings).

% Scope binds each parameter, and is the same scope for the same arguments.
binding_scope(Id, Parent, Parameters, Bindings, At, Scope) :-
    scope_environment(Parent, Env),
    foldl(complete(Bindings), Parameters, Complete, Env, _),
    copy_term(Complete, Key),
    numbervars(Key, 0, _),
    remembered(bindings(Id, Key), At, bind_all(Parent, Complete), Scope).

complete(Bindings, Parameter, Name-Argument, Env0, Env) :-
    arg(1, Parameter, Name),
    (   Parameter = typename(_, Default)
    ->  (   memberchk(Name-type(Given), Bindings)
        ->  fresh_type(Given, Type)
        ;   Default \== none,
            resolve_type(Default, Env0, Type)
        ),
        Argument = type(Type)
    ;   Parameter = variable(_, Syntax, Default, _, _),
        (   memberchk(Name-value(Given), Bindings)
        ->  true
        ;   Default \== none,
            rvalue(Default, Env0, Given)
        ),
        resolve_type(Syntax, Env0, Type),
        ( Type == auto -> Value = Given ; cast_value(Type, Given, Value) ),
        Argument = value(Value)
    ),
    bind(Name, Argument, Env0, Env).

bind_all(Parent, Bindings, Scope) :-
    new_scope(Parent, block, Scope),
    forall(member(Name-Argument, Bindings), declare(Scope, Name, known(Argument))).

%!  function_instance(+Id:integer, +Explicit:list, +Values:list, +Location:integer, -Scope) is semidet.
%
%   Scope is where the function Id stands when it is called with Values. Fails
%   if its template arguments cannot be deduced.
function_instance(Id, Explicit, Values, At, Scope) :-
    syntax(Id, generic(Parent, Generic, function(_, _, Parameters, _, _, _))),
    (   Generic == []
    ->  Explicit == [],
        Scope = Parent
    ;   given(Generic, Explicit, Given),
        findall(Name, ( member(Parameter, Generic), arg(1, Parameter, Name), \+ memberchk(Name-_, Given) ), Open),
        deduce_all(Values, Parameters, Open, [], Deduced),
        append(Given, Deduced, Bindings),
        binding_scope(Id, Parent, Generic, Bindings, At, Scope)
    ).

deduce_all([], _, _) --> [].
deduce_all([Value|Values], [variable(_, Syntax, _, _, _)|Parameters], Open) -->
    { Value = v(_, Type, _) },
    (   { Type == list }
    ->  []
    ;   { Syntax = reference(Referent) }
    ->  deduce(Referent, Type, Open)
    ;   { Syntax = array(Element, _) -> Adjusted = pointer(Element) ; Adjusted = Syntax },
        { Type = array(First, _) -> Decayed = pointer(First, _) ; Decayed = Type },
        deduce(Adjusted, Decayed, Open)
    ),
    deduce_all(Values, Parameters, Open).

deduce(Syntax, Type, Open) -->
    { Syntax =.. [Qualifier, Inner], memberchk(Qualifier, [const, volatile, global]) },
    !,
    deduce(Inner, Type, Open).
deduce(named(Name, _), Type, Open) -->
    { memberchk(Name, Open) },
    !,
    deduced(Name, type(Type)).
deduce(named(instance(_, Written), _), record(Id, _), Open) -->
    { record_arguments(Id, _, Arguments) },
    !,
    deduce_arguments(Written, Arguments, Open).
deduce(pointer(Syntax), pointer(Type, _), Open) -->
    !,
    deduce(Syntax, Type, Open).
deduce(array(Syntax, Extent), array(Type, Size), Open) -->
    !,
    deduce(Syntax, Type, Open),
    { Size = computed(Code, _) -> Value = v(Code, ulong, constant(unknown)) ; integer_value(ulong, Size, Value) },
    deduce_arguments([Extent], [value(Value)], Open).
deduce(_, _, _) --> [].

deduce_arguments([Written|More], [Argument|Arguments], Open) -->
    !,
    (   { Written = type(Syntax), Argument = type(Type) }
    ->  deduce(Syntax, Type, Open)
    ;   { Written = id(Name, _), memberchk(Name, Open) }
    ->  deduced(Name, Argument)
    ;   []
    ),
    deduce_arguments(More, Arguments, Open).
deduce_arguments(_, _, _) --> [].

% The host compiler holds two deductions to one type, so either one will do.
deduced(Name, Argument, Bindings0, Bindings) :-
    (   selectchk(Name-Earlier, Bindings0, Others)
    ->  (   Earlier = type(First), Argument = type(Second)
        ->  (   host_part(First, _)
            ->  Bindings = [Name-Argument|Others]
            ;   once(( same_type(First, Second) ; host_part(Second, _) )),
                Bindings = Bindings0
            )
        ;   Bindings = Bindings0
        )
    ;   Bindings = [Name-Argument|Bindings0]
    ).
