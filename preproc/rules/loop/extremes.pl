:- module(gpupp_extremes,
          [ extreme/6,                  % +Scene, +Loads, +Stores, +Type, +Sign, -Extreme
            is_partner/3                % +Scene, +Extreme, +Part
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, include/3, maplist/3]).
:- use_module(library(lists), [member/2, select/3]).
:- use_module(library(ordsets), [ord_add_element/3, ord_memberchk/2]).
:- use_module('../code/bounds', [last_trip/3]).
:- use_module('../code/code').
:- use_module('../code/influence').
:- use_module('../code/polynomial').
:- use_module('../code/symbolic').
:- use_module(growth).
:- use_module(sums, [is_fresh/5]).

/** <module> Minima and maxima

The _best_ values are the variable's, and the better of such a value and a
candidate. A candidate becomes a best value only by an _offer_ that compares it
with one. Any comparison with a best value is a _test_. An iteration on its own sees
a worse best value than the serial loop does, so a test may come out differently.
That is harmless if all that it decides are offers that lose when it does.
*/

%!  extreme(+Scene:dict, +Loads:list(integer), +Stores:list(integer), +Type:atom, +Sign:atom, -Extreme:dict) is semidet.
%
%   Extreme has
%
%     - operator: min or max; ties: first or last, for the winner among equals
%     - offers: offer(Id, Candidate, Test, Notes); Notes has `rounded` and `takes_nan` where they hold
%     - effects: what else the tests decide; the caller must find each to be a partner's
%     - gives_up: whether a test does more than guard an offer. Its proof rests on `assumes` (growth.pl).
extreme(Scene, Loads, Stores, Type, Sign, Extreme) :-
    best_values(Loads, Scene, Stores, Sign, [], Best),
    type_bits(Type, Bits),
    \+ ( member(Value, Best), definition(Scene, Value, Own, _), type_bits(Own, Fewer), Fewer < Bits ),
    findall(Test, test(Scene, Best, Test), Tests),
    forall(member(Test, Tests), fits_sign(Scene, Sign, Test)),
    findall(Way, way_in(Scene, Best, Stores, Way), Ways),
    Ways \== [],
    member(Operator, [min, max]),
    maplist(offer(Scene, Tests, Operator, Type), Ways, Offers),
    !,
    forall(member(Store, Stores), is_fresh_store(Scene, Best, Stores, Tests, Offers, Store)),
    ( member(offer(_, _, _, Notes), Offers), memberchk(last, Notes) -> Ties = last ; Ties = first ),
    foldl(harmless(Scene, Best, Stores, Operator, Offers), Tests, Found, []),
    findall(Effect, member(effect(Effect), Found), Effects),
    findall(Assumption, member(assumes(Assumption), Found), Assumes),
    exclude(only_guards(Scene, Offers), Tests, Early),
    ( Early == [] -> GivesUp = false ; GivesUp = true ),
    ( Ties == last, member(test(_, Relation, _, _, _), Early), \+ wins(Operator, Relation, _, last) -> Effects == [] ; true ),
    Extreme = _{operator: Operator, ties: Ties, offers: Offers, effects: Effects, gives_up: GivesUp, assumes: Assumes}.

% A test in an inner loop may end that loop, and guard an offer after it too.
only_guards(Scene, Offers, test(Id, _, _, _, _)) :-
    memberchk(offer(Offer, _, Id, _), Offers),
    maplist(block_of(Scene), [Id, Offer], [From, To]),
    loop_of(Scene, From, Loop),
    is_in_loop(Scene, To, Loop).

best_values([], _, _, _, Best, Best).
best_values([Id|Ids], Scene, Stores, Sign, Best0, Best) :-
    (   ord_memberchk(Id, Best0)
    ->  best_values(Ids, Scene, Stores, Sign, Best0, Best)
    ;   ord_add_element(Best0, Id, Best1),
        users(Scene, Id, Users),
        foldl(best_user(Scene, Stores, Sign), Users, Rest, Ids),
        best_values(Rest, Scene, Stores, Sign, Best1, Best)
    ).

best_user(Scene, Stores, Sign, User) -->
    { definition(Scene, User, _, Operation) },
    (   { Operation = compare(_, _, _, _) ; memberchk(User, Stores) }
    ->  []
    ;   { Operation = cast(Kind, _, _), memberchk(Kind-Sign, [fpext-_, fptrunc-_, sext-signed, zext-unsigned])
        ; Operation = select(_, _, _)
        ; Operation = phi(_)
        ; Operation = call(Callee, _), chooser(Callee, Sign, _)
        }
    ->  [User]
    ).

chooser(intrinsic(Name), Sign, Operator) :-
    memberchk(Name-Sign-Operator, [ minnum-_-min, maxnum-_-max, smin-signed-min, smax-signed-max, umin-unsigned-min,
                                    umax-unsigned-max ]).
chooser(external(Name, _), _, Operator) :-
    memberchk(Name-Operator, [fmin-min, fminf-min, fmax-max, fmaxf-max]).

% The test asks whether Other stands in Relation to the best value Own.
test(Scene, Best, test(Id, Relation, Kind, Other, Own)) :-
    member(Own, Best),
    users(Scene, Own, Users),
    member(Id, Users),
    instruction(Scene, Id, _, compare(Predicate, _, A, B)),
    (   sub_atom(Predicate, Length, 2, 0, Order),
        memberchk(Order-Swapped, [lt-gt, le-ge, gt-lt, ge-le]),
        select(Own, [A, B], [Other]),
        \+ ord_memberchk(Other, Best)
    ->  sub_atom(Predicate, 0, Length, _, Kind),
        ( B == Own -> Relation = Order ; Relation = Swapped )
    ;   Kind = unordered
    ).

fits_sign(Scene, Sign, test(_, _, Kind, _, Own)) :-
    (   memberchk(Kind-Sign, [fo-_, fu-_, s-signed, u-unsigned])
    ->  true
    ;   Kind == s,
        instruction(Scene, Own, _, cast(zext, _, _))
    ).

% Where something other than a best value comes in, and what is known there.
way_in(Scene, Best, Stores, way(Id, Candidate, Facts)) :-
    ( member(Id, Stores) ; member(Id, Best) ),
    instruction(Scene, Id, _, Operation),
    block_of(Scene, Id, Block),
    incoming(Operation, Scene, Block, Candidate, From, Own),
    \+ ord_memberchk(Candidate, Best),
    findall(Fact, holds_at(Scene, From, Fact), Earlier),
    findall(Fact, member(Fact, Own), Facts, Earlier).

incoming(store(_, Value, _, _), _, Block, Value, Block, []).
incoming(select(Condition, A, B), Scene, Block, Value, Block, Facts) :-
    member(Value-Truth, [A-true, B-false]),
    findall(Fact, implied(Scene, Condition, Truth, Fact), Facts).
incoming(phi(Incoming), Scene, Block, Value, From, Facts) :-
    member(From-Value, Incoming),
    edge_facts(Scene, From, Block, Facts).
incoming(call(Callee, Arguments), _, Block, Value, Block, [chosen(Operator)]) :-
    chooser(Callee, _, Operator),
    member(_-Value, Arguments).

offer(Scene, Tests, Operator, Type, way(Id, Candidate, Facts), offer(Id, Candidate, Test, Notes)) :-
    (   Facts = [chosen(Chosen)|_]
    ->  Chosen-Test-Notes = Operator-none-[]
    ;   member(Test-Truth, Facts),
        memberchk(test(Test, Relation, Kind, Other, Own), Tests),
        wins(Operator, Relation, Truth, Ties),
        compared_as(Scene, Candidate, Other, Own, Type, Rounding)
    ->  ( memberchk(Kind-Truth, [fu-true, fo-false]) -> Notes = [Ties, Rounding, takes_nan] ; Notes = [Ties, Rounding] )
    ).

wins(Operator, Relation, Truth, Ties) :-
    member(Operator-Relation-Truth-Ties,
           [ min-lt-true-first, min-le-true-last, min-ge-false-first, min-gt-false-last,
             max-gt-true-first, max-ge-true-last, max-le-false-first, max-lt-false-last ]).

compared_as(Scene, Candidate, Other, Own, Type, Rounding) :-
    (   same_value(Scene, Candidate, Other)
    ->  Rounding = exact
    ;   definition(Scene, Other, _, cast(Kind, Type, Narrow)),
        instruction(Scene, Own, _, cast(Kind, Type, _)),
        same_value(Scene, Candidate, Narrow)
    ->  Rounding = exact
    ;   definition(Scene, Candidate, _, cast(fptrunc, _, Wide)),
        same_value(Scene, Wide, Other)
    ->  Rounding = rounded
    ).

is_fresh_store(Scene, Best, Stores, Tests, Offers, Store) :-
    (   memberchk(offer(Store, _, Test, _), Offers)
    ->  memberchk(test(Test, _, _, _, Start), Tests)
    ;   instruction(Scene, Store, _, store(_, Start, _, _))
    ),
    is_fresh(Scene, Store, [Start], Best, Stores).

harmless(Scene, Best, Stores, Operator, Offers, test(Test, Relation, _, Other, _)) -->
    { influence(Scene, [Test], Best, Influence),
      findall(effect(Item),
              (   member(Item, Influence), \+ memberchk(Item, Stores), is_effect(Scene, Item)
              ;   fails_on_losing(Scene, Influence, Operator, Test-Relation, From), Item = end(From)
              ),
              Effects),
      include(is_decided(Influence), Offers, Decided)
    },
    foldl(item, Effects),
    foldl(loses_too(Scene, Best, Operator, Test-Other, Influence), Decided).

item(Item) --> [Item].

% An iteration on its own loses less often, and so would miss this failure.
fails_on_losing(Scene, Influence, Operator, Test-Relation, From) :-
    decided_failure(Scene, Influence, From, To),
    once((   ( holds_at(Scene, From, Test-Truth) ; edge_facts(Scene, From, To, Facts), member(Test-Truth, Facts) ),
             \+ wins(Operator, Relation, Truth, _)
         ;   terminator(Scene, From, branch(_, Then, Else, _)),
             select(To, [Then, Else], [Onward]),
             edge_facts(Scene, From, Onward, Facts),
             member(Test-Truth, Facts),
             wins(Operator, Relation, Truth, _)
         )).

is_decided(Influence, offer(Id, _, _, _)) :-
    ord_memberchk(Id, Influence).

loses_too(Scene, Best, Operator, Test-Other, Influence, offer(Id, Candidate, Own, _)) -->
    { block_of(Scene, Test, From),
      block_of(Scene, Id, To),
      common_loop(Scene, From, To, Scope),
      \+ ord_memberchk(in(Scope), Influence),
      \+ ( block(Scene, Scope, block(_, _, _, _, Instructions, _)),
           member(i(Phi, _, phi(_), _), Instructions),
           ord_memberchk(Phi, Influence),
           \+ ord_memberchk(Phi, Best)
         )
    },
    (   { Own == Test, loop_of(Scene, From, Scope) }
    ->  []
    ;   never_better(Scene, Operator, From, Scope, Other, Candidate)
    ).

common_loop(Scene, First, Second, Header) :-
    loop_of(Scene, First, Inner),
    (   is_in_loop(Scene, Second, Inner)
    ->  Header = Inner
    ;   block(Scene, Inner, block(_, Before, _, _, _, _)),
        common_loop(Scene, Before, Second, Header)
    ).

%!  is_partner(+Scene:dict, +Extreme:dict, +Part:dict) is semidet.
%
%   Each winning offer assigns the same bytes of Part, and nothing else touches it.
is_partner(Scene, Extreme, Part) :-
    _{offers: Offers, ties: Ties} :< Extreme,
    _{root: Root, uses: Uses} :< Part,
    forall(member(offer(Id, _, _, Notes), Offers),
           ( instruction(Scene, Id, _, store(_, _, _, _)), Notes == [Ties, exact] )),
    maplist(assigned_with(Scene, Root, Offers), Uses, Pairs),
    findall(Places,
            ( member(offer(Id, _, _, _), Offers), findall(Place, member(Id-Place, Pairs), Found), sort(Found, Places) ),
            Each),
    sort(Each, [_]).

assigned_with(Scene, Root, Offers, use(Id, write, Pointer, Length, _), Store-(Shape-Length-Trips)) :-
    Length = int(_, _),
    offset_in(Scene, Pointer, Root, Offset, _),
    \+ ( has_symbol(Offset, Symbol), memberchk(Symbol, [index(_), value(_)]) ),
    findall(Coefficient, member(_-Coefficient, Offset), Shape),
    block_of(Scene, Id, Block),
    member(offer(Store, _, _, _), Offers),
    block_of(Scene, Store, Own),
    runs_with(Scene, Block, Own, Trips),
    !.

% Block runs whenever Own does, and only then: once, or in loops of these fixed lengths.
runs_with(Scene, Block, Own, Trips) :-
    loop_of(Scene, Block, Header),
    (   loop_of(Scene, Own, Header)
    ->  msort([Block, Own], [First, Second]),
        dominates(Scene, First, Second),
        post_dominates(Scene, Second, First),
        Trips = []
    ;   loop(Scene, Header, loop(_, _, Latch, _, _, _)),
        dominates(Scene, Block, Latch),
        last_trip(Scene, Header, Last),
        is_invariant(Last),
        block(Scene, Header, block(_, Before, _, _, _, _)),
        Trips = [Last|Outer],
        runs_with(Scene, Before, Own, Outer)
    ).
