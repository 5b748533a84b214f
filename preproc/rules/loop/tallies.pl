:- module(gpupp_tallies,
          [ tally_updates/3             % +Scene, +Uses, -Updates
          ]).
:- use_module(library(apply), [exclude/3, foldl/4, partition/4]).
:- use_module(library(lists), [member/2]).
:- use_module('../code/code').
:- use_module('../code/influence', [same_value/3]).
:- use_module('../code/places').
:- use_module(extremes).
:- use_module(sums).

/** <module> Arrays whose elements are only updated

Where iterations meet in such a _tally_, a load gives the operator's identity, and
the store that it feeds becomes an atomic update.
*/

%!  tally_updates(+Scene:dict, +Uses:list, -Updates:list) is semidet.
%
%   All Uses belong to updates. Updates has Id-start(Operator) for a load that gives
%   the identity, and Id-update(Operator, Sign) for each store.
tally_updates(Scene, Uses, Updates) :-
    findall(Id, ( member(use(Id, Kind, _, _, _), Uses), Kind \== read ), Writes),
    phrase(elements(Uses, Scene, Writes), Updates).

elements([], _, _) --> [].
elements([Use|Uses], Scene, Writes) -->
    { partition(has_same_place(Scene, Use), [Use|Uses], Same, Others),
      findall(Id, member(use(Id, read, _, _, _), Same), Loads),
      findall(Id, member(use(Id, write, _, _, _), Same), Stores),
      Use = use(_, _, Pointer, _, _),
      real_targets(Scene, Pointer, Targets),
      ( Targets = [_] -> true ; forall(member(Target, Targets), Target = part_of(_, _)) ),
      \+ memberchk(use(_, atomic, _, _, _), Same),
      Loads = [Load|_],
      instruction(Scene, Load, Type, load(_, _)),
      forall(member(Other, Loads), instruction(Scene, Other, Type, load(_, _))),
      forall(member(Store, Stores), instruction(Scene, Store, _, store(Type, _, _, _)))
    },
    (   { accumulation(Scene, Loads, Type, Operator, Stores, Values) }
    ->  { exclude(writes_beside(Scene, Load), Writes, Rivals),
          forall(member(Store, Stores),
                 ( instruction(Scene, Store, _, store(_, Value, _, _)), is_fresh(Scene, Store, [Value], Values, Rivals) )),
          Sign = unsigned
        },
        foldl(marked(start(Operator)), Loads)
    ;   { member(Sign, [signed, unsigned]),
          extreme(Scene, Loads, Stores, Type, Sign, Extreme),
          _{operator: Side, effects: [], gives_up: false, offers: Offers} :< Extreme,
          \+ ( member(offer(_, _, _, Notes), Offers), memberchk(takes_nan, Notes) ),
          ( memberchk(Type, [f32, f64]) -> atom_concat(f, Side, Operator) ; Operator = Side )
        }
    ->  []
    ),
    foldl(marked(update(Operator, Sign)), Stores),
    elements(Others, Scene, Writes).

% A sum of std::complex loads both members before it stores either.
writes_beside(Scene, Load, Write) :-
    member_bytes(Scene, Load, Object, Begin, End),
    member_bytes(Scene, Write, Other, From, To),
    ( End =< From ; To =< Begin ),
    same_value(Scene, Object, Other),
    !.

member_bytes(Scene, Id, Object, Begin, End) :-
    instruction(Scene, Id, Type, Operation),
    Operation \= call(_, _),
    memory_use(Operation, Type, _, Pointer-int(_, Bytes)),
    ( definition(Scene, Pointer, _, member(Object, Begin)) ; Object-Begin = Pointer-0 ),
    End is Begin + Bytes.

has_same_place(Scene, use(_, _, First, _, _), use(_, _, Second, _, _)) :-
    same_value(Scene, First, Second).

marked(What, Id) --> [Id-What].
