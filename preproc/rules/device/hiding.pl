:- module(gpupp_device_hiding,
          [ outer_names/4               % +Unit, +Statement, +Env, -Facts
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(library(ordsets), [ord_memberchk/2]).
:- use_module('../c/tree', [descendant/2]).
:- use_module(environment).
:- use_module(names).
:- use_module(scopes).
:- use_module(surroundings).
:- use_module(unit).

/** <module> Common names that the code around a loop might hide

If the function around a loop has an `n` of its own, the serial loop means that
one, while the device would take the `n` of a common block.
*/

%!  outer_names(+Unit, +Statement, +Env, -Facts:list) is det.
%
%   Facts has means(Kind, Name, HostName, Location) for the common names in
%   the loop's body. Kind is object, enumerator, type or function.
outer_names(Unit, Statement, Env, Facts) :-
    findall(Role-(Name-At), ( descendant(Statement, Node), role(Node, Role, Name, At), atom(Name) ), Found),
    findall(Name, member(declared-(Name-_), Found), Declared),
    sort(Declared, Own),
    findall(Use, member(used-Use, Found), Repeated),
    sort(1, @<, Repeated, Uses),
    env_scope(Env, Scope),
    findall(means(Kind, Name, Host, At),
            ( member(Name-At, Uses),
              \+ ord_memberchk(Name, Own),
              \+ local(Env, Name, _),
              owner_of(Name, Scope, Owner),
              kind(Name, Owner, Kind),
              host_name(Owner, Name, Host),
              is_on_host(Unit, Host)
            ),
            Facts).

role(id(Name, At), used, Name, At) :- !.
role(Node, used, Name, At) :-
    ( Node = variable(_, Type, _, _, _) ; Node = cast(_, Type, _, _) ; Node = sizeof(Type, _) ),
    written_name(Type, Name, At).
role(Node, declared, Name, 0) :-
    functor(Node, Kind, _),
    memberchk(Kind, [variable, alias, record, enum, enumerator]),
    arg(1, Node, Name).
role(using(scoped(_, Name), _), declared, Name, 0).

written_name(named(Name, At), Name, At) :- !.
written_name(Type, Name, At) :-
    compound(Type),
    arg(1, Type, Inner),
    written_name(Inner, Name, At).

kind(Name, Owner, Kind) :-
    findall(Entry, declared(Name, Owner, Entry), Entries),
    (   Entries = [Entry], Entry \= function(_)
    ->  memberchk(Entry-Kind, [ variable(_)-object, enumerator(_)-enumerator, alias(_)-type, record(_)-type,
                                enum(_)-type
                              ])
    ;   % An overloaded function has no address to compare, and headers may overload it unseen.
        findall(Generic, ( member(function(Id), Entries), is_definition(Id, Generic) ), [[]]),
        is_declared_inside(Name),
        Kind = function
    ).

is_definition(Id, Generic) :-
    syntax(Id, generic(_, Generic, function(_, _, _, Body, _, _))),
    Body \== none.
