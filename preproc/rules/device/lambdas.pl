:- module(gpupp_device_lambdas,
          [ closure/5                   % +Captures, +Function, +Location, +Env, -Value
          ]).
:- use_module(library(apply), [convlist/3, maplist/3]).
:- use_module(library(lists), [append/3]).
:- use_module(library(pairs), [pairs_keys_values/3]).
:- use_module('../c/tree', [descendant/2]).
:- use_module(environment).
:- use_module(errors).
:- use_module(expressions).
:- use_module(initialisers).
:- use_module(names).
:- use_module(scopes).
:- use_module(types).
:- use_module(values).

/** <module> A lambda as the struct that C++ makes of it
*/

%!  closure(+Captures:list, +Function, +Location:integer, +Env, -Value) is det.
closure(Tokens, function(Name, Result, Parameters, Body, Specifiers0, _), At, Env0, Value) :-
    maplist(arg(2), Tokens, Captures),
    (   append([_|_], [=|_], Captures)
    ->  refuse(At, "a capture with an initialiser cannot run on the device", "declare a variable before the lambda")
    ;   true
    ),
    open_scope(Env0, Env),
    findall(Used, ( descendant(Body, id(Used, _)), atom(Used), Used \== this ), Repeated),
    sort(Repeated, Names),
    convlist(capture(Captures, At, Env), Names, Pairs),
    pairs_keys_values(Pairs, Fields, Items),
    env_frame(Env, frame(Kind, _, _)),
    ( memberchk(Kind, [loop, traced]) -> Specifiers = [traced|Specifiers0] ; Specifiers = Specifiers0 ),
    Members = [function(Name, Result, Parameters, Body, Specifiers, At)|Fields],
    env_scope(Env, Scope),
    declare_record(Scope, record(anonymous(At), Members, [struct], At), none, Id),
    entity_type(record(Id), At, Type),
    filled(Type, Items, At, Env, Value).

capture(Captures, At, Env, Name, variable(Name, Written, none, [], At)-Item) :-
    local(Env, Name, Entity),
    entity_value(Entity, Name, At, Env, Item),
    Item = v(_, Type, _),
    fresh_type(Type, Fresh),
    (   is_lvalue(Item),
        by_reference(Captures, Name)
    ->  Written = reference(resolved(Fresh))
    ;   Type = array(_, _)
    ->  refuse(At, "the device cannot copy the array '~w' into a lambda"-[Name], "capture it by reference")
    ;   Written = resolved(Fresh)
    ).

% A name that the list does not capture is declared inside the lambda.
by_reference(Captures, Name) :-
    (   append(_, [&, Name|_], Captures)
    ->  true
    ;   \+ memberchk(Name, Captures),
        Captures \= [=|_]
    ).
