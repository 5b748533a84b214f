:- module(gpupp_products,
          [ complex_product/4           % +Scene, +Parts, -Real, -Imaginary
          ]).
:- use_module(library(apply), [foldl/4, foldl/5, maplist/2, maplist/3]).
:- use_module(library(lists), [append/3, member/2, permutation/2, select/3]).
:- use_module('../code/code').
:- use_module('../code/influence', [lies_between/4]).
:- use_module(chains).
:- use_module(parts).

/** <module> Products of complex numbers

A _pair_ is Re-Im, two values that are the variable times some factor that does not stem from it. If all that
stems from the variable is in pairs, and only pairs are stored, an iteration can start from 1.

Where both parts of a product are NaN, the compiler's code _mends_ it into an infinity. That is left aside,
since the host accepts no such product.
*/

%!  complex_product(+Scene:dict, +Parts:list(dict), -Real:dict, -Imaginary:dict) is nondet.
%
%   Two of Parts, with their `type`, lie side by side and are only multiplied as one complex number.
%   Real has a `chain` if an iteration may have several factors.
complex_product(Scene, Parts, Real, Imaginary) :-
    append(_, [First, Second|_], Parts),
    First.root == Second.root,
    First.end == Second.begin,
    scalar_uses(Scene, First, Type, ReLoads, ReStores),
    memberchk(Type, [f32, f64]),
    scalar_uses(Scene, Second, Type, ImLoads, ImStores),
    append(ReLoads, ImLoads, Loads),
    append(ReStores, ImStores, Stores),
    stemming(Loads, Scene, [], Stemming),
    Variable = variable(Scene, ReLoads-ImLoads, Stores-ImStores, Stemming),
    once(foldl(stores_pair(Variable, Loads), ReStores, ImStores, [], Seen)),
    memberchk(turned, Seen),
    forall(member(Id, Stemming), ( memberchk(Id, Stores) ; member(Pair, Seen), compound(Pair), arg(_, Pair, Id) )),
    findall(Id-Link, member(link(Id, Link), Seen), Chain),
    ( has_several_factors(Scene, Chain) -> Real = First.put(_{type: Type, chain: Chain}) ; Real = First.put(type, Type) ),
    Imaginary = Second.put(type, Type).

stemming([], _, Seen, Seen).
stemming([Id|Ids], Scene, Seen0, Seen) :-
    (   ( memberchk(Id, Seen0) ; mends(Scene, Id) )
    ->  stemming(Ids, Scene, Seen0, Seen)
    ;   integer(Id),
        users(Scene, Id, Users),
        append(Users, Ids, Rest),
        stemming(Rest, Scene, [Id|Seen0], Seen)
    ).

mends(Scene, Id) :-
    (   Id = end(Block)
    ->  is_mending(Scene, Block)
    ;   definition(Scene, Id, _, Operation),
        (   is_nan_test(Scene, Id)
        ;   block_of(Scene, Id, Block), is_mending(Scene, Block)
        ;   Operation = phi(Sources),
            forall(member(_-Source, Sources), ( integer(Source), Source < Id, mends(Scene, Source) ))
        )
    ),
    !.

% The compiler's own has the position of the product.
is_nan_test(Scene, Id) :-
    definition(Scene, Id, _, compare(funo, _, Part, Part)),
    definition(Scene, Part, _, binary(_, _, _, _)),
    maplist(position_of(Scene), [Id, Part], [Position, Position]),
    Position > 0.

is_mending(Scene, Block) :-
    block(Scene, Block, block(_, Above, _, _, _, _)),
    Above > 0,
    (   terminator(Scene, Above, branch(Test, Block, _, _)),
        predecessors(Scene, Block, [Above]),
        is_nan_test(Scene, Test)
    ->  true
    ;   is_mending(Scene, Above)
    ).

stores_pair(Variable, Loads, ReStore, ImStore) -->
    { Variable = variable(Scene, _, Stores-_, _),
      append(Loads, Stores, Accesses),
      are_together(Scene, ReStore, ImStore, Accesses),
      instruction(Scene, ReStore, _, store(_, Re, RePointer, _)),
      instruction(Scene, ImStore, _, store(_, Im, ImPointer, _)),
      maplist(is_foreign(Variable), [RePointer, ImPointer])
    },
    noted([link(ReStore, store(Re))]),
    pair(Variable, Re-Im).

are_together(Scene, First, Second, Others) :-
    maplist(block_of(Scene), [First, Second], [Block, Block]),
    \+ ( member(Other, Others), Other > min(First, Second), Other < max(First, Second) ).

is_foreign(variable(_, _, _, Stemming), Operand) :-
    \+ memberchk(Operand, Stemming).

% The state lists the pairs so far, the terms of their sums, the links of the chain, and `turned` once a factor is complex.
pair(Variable, Re-Im, Seen0, Seen) :-
    Variable = variable(Scene, _, _, _),
    (   memberchk(Re-Im, Seen0)
    ->  Seen = Seen0
    ;   definition(Scene, Re, _, ReOperation),
        definition(Scene, Im, _, ImOperation),
        once(made_by(ReOperation, ImOperation, Re-Im, Variable, [Re-Im|Seen0], Seen))
    ).

made_by(load(_, _), load(_, _), Re-Im, variable(Scene, ReLoads-ImLoads, Stores-_, _)) -->
    { memberchk(Re, ReLoads),
      memberchk(Im, ImLoads),
      are_together(Scene, Re, Im, Stores)
    },
    noted([link(Re, load)]).
% The compiler has used the imaginary part that was just stored, in place of loading it again.
made_by(load(_, _), _, Re-Im, variable(Scene, ReLoads-_, Stores-ImStores, _)) -->
    { memberchk(Re, ReLoads),
      member(Store, ImStores),
      instruction(Scene, Store, _, store(_, Im, _, _)),
      Store < Re,
      maplist(block_of(Scene), [Store, Re], [Earlier, Later]),
      dominates(Scene, Earlier, Later),
      \+ lies_between(Scene, Store, Stores, Re)
    },
    noted([link(Re, load)]).
made_by(binary(fsub, AC, BD, _), binary(fadd, Left, Right, _), Re-_, Variable) -->
    { permutation([Left, Right], [AD, BC]),
      maplist(term(Variable), [AC, BD, AD, BC], [A*C, B*D, A*D, B*C])
    },
    noted([turned, terms(AC, BD, AD, BC), link(Re, step(turned, A, [C, D]))]),
    pair(Variable, A-B).
made_by(binary(fmul, _, _, _), binary(fmul, _, _, _), Re-Im, Variable) -->
    { maplist(term(Variable), [Re, Im], [A*Scale, B*Scale]), Scale \== one },
    noted([link(Re, step(times, A, [Scale]))]),
    pair(Variable, A-B).
made_by(binary(fdiv, A, Scale, _), binary(fdiv, B, Scale, _), Re-_, Variable) -->
    { is_foreign(Variable, Scale) },
    noted([link(Re, step(over, A, [Scale]))]),
    pair(Variable, A-B).
made_by(select(Condition, A, C), select(Condition, B, D), Re-_, Variable) -->
    { is_foreign(Variable, Condition) },
    noted([link(Re, select(Condition, A, C))]),
    pair(Variable, A-B),
    pair(Variable, C-D).
made_by(phi(ReSources), phi(ImSources), Re-Im, Variable) -->
    { Variable = variable(Scene, _, _, _),
      maplist(block_of(Scene), [Re, Im], [Block, Block]),
      findall(A-B,
              ( member(From-A, ReSources), memberchk(From-B, ImSources),
                \+ is_mending(Scene, From), \+ maplist(mends(Scene), [A, B])
              ),
              Pairs),
      Pairs \== []
    },
    noted([link(Re, phi)]),
    foldl(pair(Variable), Pairs).

term(Variable, Value, Own*Foreign) :-
    Variable = variable(Scene, _, _, _),
    definition(Scene, Value, _, binary(fmul, Left, Right, _)),
    select(Own, [Left, Right], [Foreign]),
    is_foreign(Variable, Foreign).
term(_, Value, Value*one).

noted(Items, Seen0, Seen) :-
    append(Items, Seen0, Seen).
