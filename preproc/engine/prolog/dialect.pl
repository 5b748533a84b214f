:- module(gpupp_dialect,
          [ dialect_clause/4,           % +Term, +Layout, +Item, -Clause
            load_clauses/1,             % +Clauses
            unload_clauses/0,
            run_goal/1,                 % +Goal
            add_fact/1,                 % +Fact
            import_rules/1,             % +Module
            take_unknown_calls/1        % -Calls
          ]).
:- use_module(library(apply), [maplist/2, maplist/4]).
:- use_module(library(error), [must_be/2, permission_error/3]).
:- use_module(library(lists), [append/3, member/2, reverse/2]).
:- use_module(builtins, [builtin/2]).

/** <module> The Prolog dialect of module bodies

A body may give a predicate any name, so none runs under its own. `p(A, B)`
becomes `'dialect p'(A, B, Site)` in the module gpupp_database, where Site is
the location of the call. Only the control constructs stay as they are.

That one dynamic predicate holds the facts of p/2 and, during a call, the
module's clauses for it. While it has neither, it holds a single _fallback_
clause instead, which calls the export of a rule file or the builtin of that
name, or else notes the call and fails. A translated clause therefore means the
same in every call, and the engine may keep it.
*/

:- dynamic
    renamed/3,                          % Name, Arity, Renamed
    fallback/3,                         % Name, Arity, ClauseRef
    declared/2,                         % Name, Arity: it is a name of facts
    loaded/3,                           % Name, Arity, ClauseRef: a clause of this call
    exported/3,                         % Name, Arity, Module of a rule file
    unknown_call/4.                     % Name, Arity, Site, Call

:- public
    call_at/2, call_closure/3, note_unknown/3.


                 /*******************************
                 *          TRANSLATION         *
                 *******************************/

%!  dialect_clause(+Term, +Layout, +Item:integer, -Clause:compound) is det.
%   Clause is the translation of Term, which was read with the subterm
%   positions Layout from the item numbered Item. It is `goal(Body)` or
%   `clause(Name, Arity, Head:-Body)`.
dialect_clause(Term, parentheses_term_position(_, _, Layout), Item, Clause) =>
    dialect_clause(Term, Layout, Item, Clause).
dialect_clause((goal :- Body0), Layout, Item, Clause) =>
    Layout = term_position(_, _, _, _, [_, BodyLayout]),
    body(Body0, item(Item, BodyLayout), Body),
    Clause = goal(Body).
dialect_clause((Head :- Body), Layout, Item, Clause) =>
    Layout = term_position(_, _, _, _, [_, BodyLayout]),
    rule(Head, Body, item(Item, BodyLayout), Clause).
dialect_clause(Fact, _, _, Clause) =>
    rule(Fact, true, site(0), Clause).

rule(Head0, Body0, Where, clause(Name, Arity, (Head :- Body))) :-
    head(Head0, Name, Arity, Head),
    body(Body0, Where, Body).

head(Head0, Name, Arity, Head) :-
    must_be(callable, Head0),
    (   reserved(Head0)
    ->  functor(Head0, Name, Arity),
        permission_error(define, control_construct, Name/Arity)
    ;   rename(Head0, _Site, Name, Arity, Head)
    ).

reserved(!).
reserved(true).
reserved(_:_).
reserved(Goal) :-
    control(Goal).

control((_ , _)).
control((_ ; _)).
control((_ -> _)).
control((_ *-> _)).
control(\+ _).

% Where is item(Item, Layout) for text that was read, and site(Site) for a goal made at run time.
body(Goal0, item(Item, parentheses_term_position(_, _, Layout)), Goal) =>
    body(Goal0, item(Item, Layout), Goal).
body(Variable, Where, Goal), var(Variable) =>
    site(Where, Site),
    Goal = gpupp_dialect:call_at(Variable, Site).
body(!, _, Goal) =>
    Goal = !.
body(true, _, Goal) =>
    Goal = true.
body(Module:Native, Where, Goal) =>
    site(Where, Site),
    Goal = (gpupp_host:at(Site), Module:Native).
body(Control, Where, Goal), control(Control) =>
    Control =.. [Name|Parts0],
    part_places(Where, Parts0, Wheres),
    maplist(body, Parts0, Wheres, Parts),
    Goal =.. [Name|Parts].
body(Goal0, Where, Goal) =>
    site(Where, Site),
    gpupp_host:at(Site),
    must_be(callable, Goal0),
    reclaim_builtin_name(Goal0),
    rename(Goal0, Site, _, _, Goal).

part_places(item(Item, term_position(_, _, _, _, Layouts)), _, Wheres) =>
    findall(item(Item, Layout), member(Layout, Layouts), Wheres).
part_places(Where, [_], Wheres) =>
    Wheres = [Where].
part_places(Where, [_, _], Wheres) =>
    Wheres = [Where, Where].

site(site(Site), Site).
site(item(Item, Layout), Site) :-
    arg(1, Layout, Offset),
    gpupp_host:item_place(Item, Offset, Site).

% A body that asserts var/1 means its facts by that name, also before the first one is there.
reclaim_builtin_name(Goal) :-
    (   names_facts(Goal, Fact),
        callable(Fact),
        \+ \+ builtin(Fact, _)
    ->  functor(Fact, Name, Arity),
        declare(Name, Arity)
    ;   true
    ).

names_facts(asserta(Fact), Fact).
names_facts(assertz(Fact), Fact).
names_facts(assert(Fact), Fact).

rename(Goal0, Site, Name, Arity, Goal) :-
    functor(Goal0, Name, Arity),
    intern(Name, Arity, Renamed),
    Goal0 =.. [_|Arguments0],
    append(Arguments0, [Site], Arguments),
    Goal =.. [Renamed|Arguments].

intern(Name, Arity, Renamed) :-
    renamed(Name, Arity, Renamed),
    !.
intern(Name, Arity, Renamed) :-
    atom_concat('dialect ', Name, Renamed),
    assertz(renamed(Name, Arity, Renamed)),
    add_fallback(Name, Arity).


                 /*******************************
                 *           FALLBACKS          *
                 *******************************/

add_fallback(Name, Arity) :-
    functor(Goal, Name, Arity),
    rename(Goal, Site, _, _, Head),
    fallback_body(Goal, Site, Body),
    assertz(gpupp_database:(Head :- gpupp_host:at(Site), Body), Ref),
    assertz(fallback(Name, Arity, Ref)).

remove_fallback(Name, Arity) :-
    forall(retract(fallback(Name, Arity, Ref)), erase(Ref)).

fallback_body(Goal, Site, Body) :-
    functor(Goal, Name, Arity),
    (   exported(Name, Arity, Module)
    ->  native_call(Module:Goal, Site, Body)
    ;   database_builtin(Goal, Site, Implementation)
    ->  Body = gpupp_dialect:Implementation
    ;   builtin(Goal, Native)
    ->  native_call(Native, Site, Body)
    ;   Body = gpupp_dialect:note_unknown(Name, Arity, Site)
    ).

% The goals and closures that a meta-predicate is given are in the dialect too.
native_call(Module:Goal0, Site, Body) :-
    (   \+ control(Goal0),
        predicate_property(Module:Goal0, meta_predicate(Declaration))
    ->  Goal0 =.. [Name|Arguments0],
        Declaration =.. [_|Modes],
        meta_arguments(Modes, Arguments0, Site, Arguments, Module:Goal, Body),
        Goal =.. [Name|Arguments]
    ;   Body = Module:Goal0
    ).

meta_arguments([], [], _, [], Body, Body).
meta_arguments([Mode|Modes], [Argument0|Arguments0], Site, [Argument|Arguments], Call, Body) :-
    (   Mode == 0
    ->  Argument = gpupp_dialect:call_at(Argument0, Site),
        Body = Rest
    ;   integer(Mode)
    ->  Argument = gpupp_dialect:closure(Argument0, Site),
        Body = Rest
    ;   Mode == (^)
    ->  Body = (gpupp_dialect:existential_goal(Argument0, Site, Argument), Rest)
    ;   Argument = Argument0,
        Body = Rest
    ),
    meta_arguments(Modes, Arguments0, Site, Arguments, Call, Rest).

:- public
    existential_goal/3,
    closure/3, closure/4, closure/5, closure/6, closure/7, closure/8, closure/9.

existential_goal(Variables^Goal0, Site, Goal) =>
    Goal = Variables^Inner,
    existential_goal(Goal0, Site, Inner).
existential_goal(Goal0, Site, Goal) =>
    Goal = gpupp_dialect:call_at(Goal0, Site).

call_at(Goal0, Site) :-
    gpupp_host:at(Site),
    must_be(callable, Goal0),
    body(Goal0, site(Site), Goal),
    call(gpupp_database:Goal).

closure(Closure, Site, A)                   :- call_closure(Closure, [A], Site).
closure(Closure, Site, A, B)                :- call_closure(Closure, [A, B], Site).
closure(Closure, Site, A, B, C)             :- call_closure(Closure, [A, B, C], Site).
closure(Closure, Site, A, B, C, D)          :- call_closure(Closure, [A, B, C, D], Site).
closure(Closure, Site, A, B, C, D, E)       :- call_closure(Closure, [A, B, C, D, E], Site).
closure(Closure, Site, A, B, C, D, E, F)    :- call_closure(Closure, [A, B, C, D, E, F], Site).
closure(Closure, Site, A, B, C, D, E, F, G) :- call_closure(Closure, [A, B, C, D, E, F, G], Site).

call_closure(Module:Closure, Extra, _) =>
    apply(Module:Closure, Extra).
call_closure(Closure, Extra, Site) =>
    must_be(callable, Closure),
    Closure =.. Parts0,
    append(Parts0, Extra, Parts),
    Goal =.. Parts,
    call_at(Goal, Site).

note_unknown(Name, Arity, Site) :-
    \+ unknown_call(Name, Arity, _, _),
    gpupp_host:call_place(Call),
    assertz(unknown_call(Name, Arity, Site, Call)),
    fail.

%!  take_unknown_calls(-Calls:list) is det.
%   Removes the record of calls that found no predicate. Calls has one
%   `unknown(Name/Arity, Site, Call)` for each that still has no facts. A call
%   behind a predicate_property/2 guard is never made, so it is not among them.
take_unknown_calls(Calls) :-
    findall(unknown(Name/Arity, Site, Call),
            ( retract(unknown_call(Name, Arity, Site, Call)),
              \+ declared(Name, Arity)
            ),
            Calls).

%!  import_rules(+Module:atom) is det.
%   Goals may call the exports of Module from now on.
import_rules(Module) :-
    module_property(Module, exports(Exports)),
    forall(member(Name/Arity, Exports), import_rule(Name, Arity, Module)).

import_rule(Name, Arity, Module) :-
    (   exported(Name, Arity, Other),
        functor(Head, Name, Arity),
        predicate_property(Other:Head, implementation_module(Source)),
        \+ predicate_property(Module:Head, implementation_module(Source))
    ->  throw(format("~q is exported by both ~q and ~q", [Name/Arity, Other, Module]))
    ;   assertz(exported(Name, Arity, Module))
    ),
    (   fallback(Name, Arity, _)
    ->  remove_fallback(Name, Arity),
        add_fallback(Name, Arity)
    ;   true
    ).


                 /*******************************
                 *             FACTS            *
                 *******************************/

database_builtin(assert(Term),       Site, add(assertz, Term, Site)).
database_builtin(asserta(Term),      Site, add(asserta, Term, Site)).
database_builtin(assertz(Term),      Site, add(assertz, Term, Site)).
database_builtin(retract(Fact),      _,    remove_fact(Fact)).
database_builtin(retractall(Fact),   _,    remove_facts(Fact)).
database_builtin(dynamic(Indicator), _,    declare(Indicator)).
database_builtin(predicate_property(Head, Property), _, has_property(Head, Property)).

:- public
    add/3, remove_fact/1, remove_facts/1, declare/1, has_property/2.
:- meta_predicate
    add(1, +, +).

%!  add_fact(+Fact:callable) is det.
%   Adds Fact after the others of its name, as a goal's assertz/1 would.
add_fact(Fact) :-
    add(assertz, Fact, 0).

add(Assert, Term, Site) :-
    (   subsumes_term((_ :- _), Term)
    ->  Term = (Head :- Body)
    ;   Term = Head,
        Body = true
    ),
    rule(Head, Body, site(Site), clause(Name, Arity, Clause)),
    declare(Name, Arity),
    call(Assert, gpupp_database:Clause).

declare(Indicator) :-
    must_be(ground, Indicator),
    Indicator = Name/Arity,
    declare(Name, Arity).

declare(Name, Arity) :-
    declared(Name, Arity),
    !.
declare(Name, Arity) :-
    intern(Name, Arity, _),
    remove_fallback(Name, Arity),
    assertz(declared(Name, Arity)).

remove_fact(Fact) :-
    head(Fact, _, _, Head),
    retract(gpupp_database:Head).

remove_facts(Fact) :-
    head(Fact, Name, Arity, Head),
    declare(Name, Arity),
    retractall(gpupp_database:Head).

has_property(Goal, dynamic) :-
    must_be(callable, Goal),
    functor(Goal, Name, Arity),
    declared(Name, Arity),
    functor(General, Name, Arity),
    head(General, _, _, Head),
    clause(gpupp_database:Head, _, Ref),
    \+ loaded(Name, Arity, Ref),
    !.


                 /*******************************
                 *            A CALL            *
                 *******************************/

%!  load_clauses(+Clauses:list) is det.
%   Puts the Clauses of dialect_clause/4 in front of any facts of their names.
load_clauses(Clauses) :-
    reverse(Clauses, Reversed),
    maplist(load_clause, Reversed).

load_clause(clause(Name, Arity, Clause)) :-
    remove_fallback(Name, Arity),
    asserta(gpupp_database:Clause, Ref),
    assertz(loaded(Name, Arity, Ref)).

%!  unload_clauses is det.
%   Removes what load_clauses/1 added. Facts stay.
unload_clauses :-
    forall(retract(loaded(Name, Arity, Ref)), unload_clause(Name, Arity, Ref)).

unload_clause(Name, Arity, Ref) :-
    (   clause_property(Ref, erased)    % A goal has retracted it.
    ->  true
    ;   erase(Ref)
    ),
    (   ( declared(Name, Arity) ; fallback(Name, Arity, _) )
    ->  true
    ;   add_fallback(Name, Arity)
    ).

%!  run_goal(+Goal:compound) is det.
%   Runs a Goal of dialect_clause/4 to its first solution, if it has one.
run_goal(goal(Body)) :-
    ignore(gpupp_database:Body).
