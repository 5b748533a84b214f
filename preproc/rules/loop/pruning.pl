:- module(gpupp_loop_pruning,
          [ check_pruning/4             % +Tree, +Ties, +Context, -Checks
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(gpupp), [source_error/3]).
:- use_module('../c/tree', [descendant/2]).
:- use_module(common).
:- use_module(effects).
:- use_module(updates, [without_casts/3]).

/** <module> Giving up early on a candidate that cannot win

`if (length >= best) break;` comes out differently when `best` lacks what other
iterations have found, but only if `length` has already lost to an earlier iteration. That
is harmless if, from the first such test to the end of the variable's scope:

  1. `length` only gets worse;
  2. each candidate for `best` is `length` or worse;
  3. nothing else that outlives that scope is changed.

A look at a `||` or `&&` reduction needs the last of these only. The tree is the
one that reductions.pl has rewritten.
*/

%!  check_pruning(+Tree, +Ties:list, +Context:dict, -Checks:list) is det.
%
%   Checks has not_negative(Array) for each array that the proof takes as such.
check_pruning(Tree, Ties, Context, Checks) :-
    findall(glance(Name, Compared, Kind, At), node_in(Tree, glance(Name, Compared, Kind, At)), Glances),
    foldl(check_glance(Context.put(_{tree: Tree, ties: Ties})), Glances, Unsorted, []),
    sort(Unsorted, Checks).

check_glance(Context, Glance) -->
    { Glance = glance(Name, Compared, Ties, At),
      _{folds: Folds, ties: Declared} :< Context,
      memberchk(fold(Name, Operator, Class, _), Folds),
      put_dict(_{name: Name, operator: Operator, class: Class}, Context, Proof)
    },
    (   { \+ ( Ties == first, memberchk(ties(Name, last), Declared) ) },
        (   { Compared == none }
        ->  harmless(Glance, none, Proof)
        ;   { without_casts(Compared, Class, read(place(Root, []), _)) },
            harmless(Glance, Root, Proof)
        )
    ->  []
    ;   { Compared == none }
    ->  { source_error(At, "what this iteration does depends on the reduction '~w'"-[Name],
                       ["after a test of '~w', the body may only update '~w'"-[Name, Name]]) }
    ;   { source_error(At, "this test of the reduction '~w' could make the answer depend on the order"-[Name],
                       [ "compare with a value parameter instead, such as the best of an earlier loop",
                         "or test a variable that only gets worse, and let it change nothing but '~w'"-[Name]
                       ]) }
    ).

% The executions part at the node Source, where Root has lost.
harmless(Source, Root, Proof) -->
    { get_dict(tree, Proof, Tree),
      once(scope_of(Root, Tree, Statements, Around)),
      append(_, [First|Rest], Statements),
      node_in(First, Source),
      !,
      Region = [First|Rest],
      \+ ( access_in(Tree, Kind, Root, _, _), memberchk(Kind, [borrow, escape, lost]) ),
      forall(changed_in(Region, Changed), is_private(Changed, Statements, Around, Proof)),
      forall(node_in(Region, folded(Name, _, _, _, _)), get_dict(name, Proof, Name)),
      forall(exit(Region, Exit), may_leave(Exit, Around)),
      once(( append(_, Settled, Region), \+ node_in(Settled, glance(_, _, _, _)) )),
      put_dict(_{root: Root, settled: Settled}, Proof, Inner),
      findall(Value, must_lose(Region, Root, Value), Values)
    },
    foldl(has_lost(Inner), Values),
    (   { Around = result_of(Call) }
    ->  result_is_harmless(Call, Proof)
    ;   []
    ).

% Around is `iteration`, `turn` of an inner loop, result_of(Inlined) or `block`.
scope_of(Root, block(Statements), Statements, iteration) :-
    (   Root \= local(_, _)
    ;   memberchk(declare(Root, _), Statements)
    ).
scope_of(Root, Tree, Statements, Around) :-
    node_in(Tree, Node),
    (   Node = loop(_, _, block(Statements), _), Around = turn
    ;   Node = inlined(_, _, block(Statements)), Around = result_of(Node)
    ;   Node = block(Statements), Around = block
    ),
    memberchk(declare(Root, _), Statements).

is_private(Root, Statements, Around, Proof) :-
    (   Root = parameter(Name),
        memberchk(Name, Proof.arrays)
    ->  \+ memberchk(Name, Proof.written)
    ;   Root == unknown
    ->  Around == iteration,
        \+ ( access_in(Proof.tree, Kind, parameter(Name), _, _),
             memberchk(Kind, [borrow, escape]),
             memberchk(Name, Proof.written)
           )
    ;   Root = parameter(Name),
        \+ memberchk(Name, Proof.varying)
    ->  true
    ;   ( Around == iteration ; Root = constant(_) ; node_in(Statements, declare(Root, _)) )
    ->  true
    ).

exit(Region, Exit) :-
    exit_from(block(Region), Exit),
    \+ ( Exit = goto(Label), node_in(Region, label(Label)) ).

exit_from(block(Statements), Exit) :- member(Statement, Statements), exit_from(Statement, Exit).
exit_from(if(_, Then, Else), Exit) :- ( exit_from(Then, Exit) ; exit_from(Else, Exit) ).
exit_from(switch(_, Body), Exit) :- exit_from(Body, Exit), Exit \== break.
exit_from(loop(_, _, Body, _), Exit) :- exit_from(Body, Exit), compound(Exit).
exit_from(sweep(_, _, _, _, _, Loop), Exit) :- exit_from(Loop, Exit).
exit_from(break, break).
exit_from(continue, continue).
exit_from(goto(Label), goto(Label)).
exit_from(return(Value), return(Value)).

may_leave(continue, iteration).
may_leave(continue, turn).
may_leave(return(_), result_of(_)).

% What Region gives to Root, to the reduction or to its caller.
must_lose(Region, Root, Value) :-
    Root \== none,
    (   node_in(Region, write(place(Root, _), Value, _))
    ;   node_in(Region, update(Operator, place(Root, _), Operand, At)),
        Value = op(Operator, [read(place(Root, []), At), Operand])
    ;   node_in(Region, folded(_, Candidates, _, _, _)),
        member(Value, Candidates)
    ;   exit(Region, return(Value)),
        Value \== opaque
    ).

result_is_harmless(Call, Proof) -->
    { _{tree: Tree, class: Class} :< Proof },
    (   { ( node_in(Tree, declare(Root, Value)) ; node_in(Tree, do(write(place(Root, []), Value, _))) ),
          without_casts(Value, Class, Call)
        }
    ->  { once(scope_of(Root, Tree, Statements, _)),
          append(_, [Giving|Rest], Statements),
          node_in(Giving, Call),
          ( Giving = declare(_, _) ; Giving = do(write(_, _, _)) )
        },
        (   { Rest = [Next|_] }
        ->  harmless(Next, Root, Proof)
        ;   []
        )
    ;   { node_in(Tree, do(Call))
        ;   node_in(Tree, folded(_, [Value], _, _, _)), without_casts(Value, Class, Call)
        }
    ).

has_lost(Proof, Value0) -->
    { _{root: Root, settled: Settled, class: Class, operator: Operator, tree: Tree} :< Proof,
      without_casts(Value0, Class, Value),
      memberchk(Operator-Worse, [min-(+), max-(-)])
    },
    (   { Value = read(place(Root, []), _) }
    ->  []
    ;   { Value = read(place(Local, []), _) }
    ->  { node_in(Settled, declare(Local, Initial)), \+ changed_in(Tree, Local) },
        has_lost(Proof, Initial)
    ;   { Value = op(Worse, [Left, Right]) },
        (   has_lost(Proof, Left), not_negative(Proof, Right)
        ;   { Worse == (+) }, has_lost(Proof, Right), not_negative(Proof, Left)
        )
    ).

not_negative(Proof, Expression) -->
    sign(Expression, Proof),
    !.

sign(number(_), _) --> [].
sign(literal(_), _) --> [].
sign(op(library(Function), _), _) -->
    { member(Base, [abs, labs, llabs, fabs, sqrt, hypot, exp, random_uniform]),
      ( Function == Base ; atom_concat(Base, f, Function) )
    }.
sign(op(*, [Left, Right]), _) --> { same_value(Left, Right) }.
sign(op(Operator, Operands), Proof) -->
    { memberchk(Operator, [+, *, /, cast(_), library(min), library(max), library(floor), library(ceil),
                           library(round), library(lround), library(rint)])
    },
    foldl(not_negative(Proof), Operands).
sign(choice(_, Then, Else), Proof) --> not_negative(Proof, Then), not_negative(Proof, Else).
sign(inlined(_, _, Body), Proof) -->
    { findall(Value, exit_from(Body, return(Value)), Values) },
    foldl(not_negative(Proof), Values).
sign(read(place(local(_, integer(_, unsigned)), []), _), _) --> [].
sign(read(place(local(Id, Class), []), _), Proof) -->
    { get_dict(tree, Proof, Tree),
      \+ changed_in(Tree, local(Id, Class)),
      node_in(Tree, declare(local(Id, Class), Value))
    },
    not_negative(Proof, Value).
sign(read(place(parameter(Name), Path), _), Proof) -->
    { _{classes: Classes, arrays: Arrays, written: Written} :< Proof,
      \+ memberchk(field(_), Path),
      memberchk(Name-Class, Classes)
    },
    (   { Class = integer(_, unsigned) }
    ->  []
    ;   { memberchk(Name, Arrays), \+ memberchk(Name, Written), Class \= record(_) },
        [not_negative(Name)]
    ).
sign(read(place(constant(Name), _), _), Proof) -->
    { get_dict(common, Proof, Common),
      declarations_of(Name, Common, [variable(_, _, Value, _, _)]),
      forall(descendant(Value, Node), ( Node = braces(_, _) ; Node = literal(number, _, _) ))
    }.
