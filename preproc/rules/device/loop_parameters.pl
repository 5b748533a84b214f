:- module(gpupp_device_loop_parameters,
          [ bind_parameters/6           % +Parameters, +Options, +Env0, -Env, -Types, -Elements
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/3, partition/4]).
:- use_module(library(lists), [member/2]).
:- use_module('../c/tree', [node_text/2]).
:- use_module(constants).
:- use_module(environment).
:- use_module(errors).
:- use_module(names).
:- use_module(records).
:- use_module(types).

/** <module> The names that a loop's body has beside the common ones

They are its parameters, the template parameters around it, and whatever names
the parameters' types are written with. The host compiler supplies the meaning
of the last two.
*/

%!  bind_parameters(+Parameters:list, +Options:list, +Env0, -Env, -Types:list, -Elements:list) is det.
%
%   Types are those of the procedure's parameters. Elements are declarations
%   for the others. The first two arguments are as for translate_loop/5.
bind_parameters(Parameters, Options, Env0, Env, Types, Elements) :-
    findall(Name, ( member(types(Names), Options), member(Name, Names) ), TypeNames),
    findall(Name, ( member(constants(Names), Options), member(Name, Names) ), ConstantNames),
    foldl(bind_host_type, TypeNames, Env0, Env1),
    foldl(bind_host_constant, ConstantNames, Env1, Env2),
    partition(is_element, Parameters, Aliases, Passed),
    maplist(element_declaration, Aliases, Elements),
    foldl(parameter_type, Passed, Types, Env2, Env3),
    foldl(bind_parameter, Passed, Types, 0-Env3, _-Env).

is_element(parameter(_, element(_, _), _, _)).

element_declaration(parameter(Name, element(Array, Index), Written, At),
                    variable(Name, Type, index(Data, id(Index, At), At), [], At)) :-
    Data = id(Array, At),
    (   Written = reference(_)
    ->  Type = reference(builtin(auto))
    ;   Type = Written
    ).

bind_host_type(Name, Env0, Env) :-
    bind(Name, type(host(name(Name))), Env0, Env).

bind_host_constant(Name, Env0, Env) :-
    format(atom(Type), '::std::decay_t<decltype(~w)>', [Name]),
    host_constant(Name, host(name(Type)), Value),
    bind(Name, value(Value), Env0, Env).

bind_parameter(parameter(Name, Shape, _, _), Type, Number-Env0, Next-Env) :-
    Next is Number + 1,
    device_name(Name, DeviceName),
    bind(Name, parameter(Number, Shape, Type, DeviceName), Env0, Env).

parameter_type(parameter(Name, _, Written, At), Type, Env0, Env) :-
    written_type(Written, Type, Env0, Env),
    storable(Type, At),
    (   holds_pointer(Type)
    ->  mistake(At, "the type of '~w' holds a pointer, which the device cannot follow; keep an index instead"-[Name])
    ;   true
    ).

written_type(array(Written, Extent), array(Type, Size), Env0, Env) :-
    !,
    written_type(Written, Type, Env0, Env),
    (   attempt(resolve_type(array(builtin(int), Extent), Env, array(_, Known)))
    ->  Size = Known
    ;   node_text(Extent, Text),
        format(atom(Count), '(~w)', [Text]),
        Size = computed(host_constant(Count), Count)
    ).
written_type(Written, Type, Env0, Env) :-
    Written =.. [Qualifier, Inner],
    memberchk(Qualifier, [const, volatile, global, reference]),
    !,
    written_type(Inner, Type, Env0, Env).
written_type(named(Name, At), Type, Env0, Env) :-
    \+ is_common_type(Name, At, Env0),
    !,
    node_text(name(Name), Key),
    ( atom(Name) -> Local = Name ; Local = Key ),
    (   is_dependent(Name, At, Env0)
    ->  format(atom(Text), 'typename ~w', [Key])
    ;   atom_string(Text, Key)
    ),
    Type = host(name(Text)),
    bind(Local, type(Type), Env0, Env).
written_type(decltype(Expression), host(name(Text)), Env, Env) :-
    !,
    node_text(Expression, Inner),
    format(atom(Text), '::std::decay_t<decltype(~w)>', [Inner]).
written_type(Written, Type, Env, Env) :-
    resolve_type(Written, Env, Type).

is_common_type(Name, At, Env) :-
    (   Name = instance(_, _)
    ->  attempt(lookup(Name, At, Env, _))
    ;   lookup(Name, At, Env, Entity),
        ( Entity = type(_) ; Entity = record(_) )
    ),
    !.

is_dependent(scoped(Scope, _), At, Env) :-
    (   Scope = instance(_, _)
    ->  true
    ;   attempt(lookup(Scope, At, Env, type(host(_))))
    ).
