:- module(gpupp_loop_jumps,
          [ check_jumps/1               % +Statement
          ]).
:- use_module(library(apply), [maplist/2]).
:- use_module(library(gpupp), [source_error/3]).
:- use_module('../c/tree', [children/2, descendant/2]).

/** <module> Jumps out of the loop

Iterations run in any order, so none of them can stop the others.
*/

%!  check_jumps(+Statement) is det.
%
%   Reports the first `break`, `return` or `goto` that leaves the body Statement.
check_jumps(Body) :-
    findall(Label, descendant(Body, label(Label, _, _)), Labels),
    check(Labels, leaves, Body).

check(Labels, Break, Node) :-
    (   leaves_loop(Node, Labels, Break, Keyword, At)
    ->  source_error(At, "'~w' cannot leave a gpu loop"-[Keyword],
                     [ "write 'continue' to end this iteration alone",
                       "to tell that something happened, set a 'reduction(||) bool' and test it after the loop"
                     ])
    ;   Node = lambda(_, _, _)
    ->  true
    ;   functor(Node, Kind, _),
        (   memberchk(Kind, [for, range_for, while, do, switch])
        ->  Inner = stays
        ;   Inner = Break
        ),
        children(Node, Children),
        maplist(check(Labels, Inner), Children)
    ).

leaves_loop(break(At), _, leaves, break, At).
leaves_loop(return(_, At), _, _, return, At).
leaves_loop(goto(Label, At), Labels, _, goto, At) :-
    \+ memberchk(Label, Labels).
