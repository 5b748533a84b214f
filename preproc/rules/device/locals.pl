:- module(gpupp_device_locals,
          [ local_declaration/4         % +Declaration, -Code, +Env0, -Env
          ]).
:- use_module('../c/tree', [descendant/2]).
:- use_module(constants).
:- use_module(environment).
:- use_module(errors).
:- use_module(functions).
:- use_module(initialisers).
:- use_module(names).
:- use_module(records).
:- use_module(scopes).
:- use_module(statements).
:- use_module(types).
:- use_module(values).

/** <module> Declarations in a function or in the loop's body
*/

%!  local_declaration(+Declaration, -Code, +Env0, -Env) is det.
local_declaration(variable(Name, Written, Initialiser, Specifiers, At), Code, Env0, Env) :-
    !,
    (   ( atom(Name) ; Name = hidden(_) )
    ->  true
    ;   mistake(At, "a local variable needs a plain name")
    ),
    resolve_type(Written, Env0, Declared),
    storable(Declared, At),
    with_itself(Name, Declared, Env0, Inside),
    (   first_value(Declared, Initialiser, At, Inside, Value)
    ->  Value = v(_, Actual, _),
        (   Declared = reference(_, Const)
        ->  Actual = pointer(Referent, _),
            Type = reference(Referent, Const)
        ;   Type = Actual
        )
    ;   Value = none,
        Type = Declared
    ),
    ( ( is_const(Written) ; memberchk(constexpr, Specifiers) ) -> Changes = never ; Changes = maybe ),
    (   is_constant(Changes, Specifiers, Value)
    ->  named_constant(Name, Value, Constant),
        Entity = value(Constant),
        Code = []
    ;   automatic(Name, Changes, Initialiser, Specifiers, At, Env0),
        variable(Name, Type, Value, At, Env0, Entity, Code)
    ),
    bind(Name, Entity, Env0, Env).
local_declaration(alias(Name, Written, _), [], Env0, Env) :-
    !,
    resolve_type(Written, Env0, Type),
    bind(Name, type(Type), Env0, Env).
local_declaration(Declaration, [], Env0, Env) :-
    open_scope(Env0, Env),
    env_scope(Env, Scope),
    declare(Scope, Declaration).

% An initialiser sees its own variable, as in `int size = sizeof size`.
with_itself(Name, Type, Env0, Env) :-
    (   ( has_auto(Type) ; Type = reference(_, _) )
    ->  Env = Env0
    ;   device_name(Name, DeviceName),
        variable_entity(DeviceName, Type, _, Entity),
        bind(Name, Entity, Env0, Env)
    ).

first_value(Type, none, At, Env, Value) :-
    !,
    default_value(Type, At, Env, Value).
first_value(Type, Initialiser, At, Env, Value) :-
    initial_value(Type, Initialiser, At, Env, Value).

% A table that is not static stays private, like the pointers that it may meet.
is_constant(never, Specifiers, v(_, Type, constant(_))) :-
    \+ holds_pointer(Type),
    (   is_aggregate(Type)
    ->  memberchk(static, Specifiers)
    ;   \+ is_floating(Type)
    ->  true
    ;   ( memberchk(static, Specifiers) ; memberchk(constexpr, Specifiers) )
    ->  true
    ).

% A static constant may be worked out again in each call, if all calls agree.
automatic(Name, Changes, Initialiser, Specifiers, At, Env) :-
    (   ( memberchk(static, Specifiers) ; memberchk(thread_local, Specifiers) ; memberchk(extern, Specifiers) ),
        \+ memberchk(constexpr, Specifiers),
        (   Changes == maybe
        ;   Initialiser == none
        ;   descendant(Initialiser, id(Used, _)),
            local(Env, Used, Entity),
            ( Entity = parameter(_, _, _, _) ; Entity = value(v(Variable, _, lvalue(_))), Variable \= table(_) )
        )
    ->  refuse(At, "'~w' outlives the call, and the device has no such variables"-[Name],
               "make it an ordinary local variable, or keep it in an array parameter")
    ;   true
    ).

variable(Name, Type, Value, At, Env, Entity, [Origin, declaration(Stored, DeviceName), Initial, ;]) :-
    device_name(Name, DeviceName),
    variable_entity(DeviceName, Type, Stored, Entity),
    origin(At, Env, Origin),
    (   Value = v(_, Actual, _),
        Actual \== list
    ->  link_types(Stored, Actual, At),
        initialiser_code(Value, Code),
        Initial = [' = ', Code]
    ;   ( has_auto(Type) ; Type = reference(_, _) ; Type = array(_, none) ; Type == list )
    ->  mistake(At, "'~w' needs a type and an initialiser that fit"-[Name])
    ;   Initial = []
    ).
