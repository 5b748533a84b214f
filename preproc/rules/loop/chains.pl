:- module(gpupp_chains,
          [ real_chain/4,               % +Scene, +Values, +Stores, -Chain
            has_several_factors/2       % +Scene, +Chain
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(ordsets), [ord_memberchk/2]).
:- use_module('../code/code').

/** <module> The way of a floating product through an iteration

Whether the serial product stays in range depends on each single factor. A _chain_ has Id-Link for each instruction
that stems from the variable, or from a complex variable's real part. Own is the operand that does so too.

| link | the instruction |
|---|---|
| load, store(Own) | uses the variable |
| step(Kind, Own, Operands) | is `times` or `over` a number, or `turned` by the two parts of a complex one; `one` stands for 1 |
| cast(Own), select(Condition, Own, Own), phi | hands a product on |
*/

%!  real_chain(+Scene:dict, +Values:list(integer), +Stores:list(integer), -Chain:list(pair)) is det.
%
%   Values and Stores are those of an accumulation/6 by `*`.
real_chain(Scene, Values, Stores, Chain) :-
    append(Values, Stores, Ids),
    maplist(linked(Scene, Values), Ids, Chain).

linked(Scene, Values, Id, Id-Link) :-
    instruction(Scene, Id, _, Operation),
    once(link(Operation, Values, Link)).

link(load(_, _), _, load).
link(store(_, Own, _, _), _, store(Own)).
link(binary(fmul, A, B, _), Values, step(times, Own, [Factor])) :-
    ( ord_memberchk(A, Values) -> Own-Factor = A-B ; Own-Factor = B-A ).
link(binary(fdiv, Own, Divisor, _), _, step(over, Own, [Divisor])).
link(cast(_, _, Own), _, cast(Own)).
link(select(Condition, A, B), _, select(Condition, A, B)).
link(phi(_), _, phi).

%!  has_several_factors(+Scene:dict, +Chain:list(pair)) is semidet.
%
%   An iteration may take more than one step.
has_several_factors(Scene, Chain) :-
    member(First-step(_, _, _), Chain),
    block_of(Scene, First, Block),
    (   is_in_iteration(Scene, Block)
    ->  terminator(Scene, Block, End),
        successors(End, Nexts),
        reachable(Scene, Nexts, [], Later),
        member(Second-step(_, _, _), Chain),
        block_of(Scene, Second, Other),
        ( Other =:= Block, First < Second ; ord_memberchk(Other, Later) )
    ;   true
    ),
    !.
