:- module(gpupp_loop_jumps,
          [ check_jumps/1               % +Statement
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [member/2]).
:- use_module(library(gpupp), [source_error/3]).

/** <module> Jumps out of the loop

Iterations run in any order, so none of them can stop the others.
*/

%!  check_jumps(+Statement) is det.
%
%   Reports the first `break`, `return` or `goto` that leaves the body Statement.
check_jumps(Body) :-
    phrase(jumps(leaves, Body), Found),
    (   member(jump(Keyword, Label, At), Found),
        \+ memberchk(label(Label), Found)
    ->  source_error(At, "'~w' cannot leave a gpu loop"-[Keyword],
                     [ "write 'continue' to end this iteration alone",
                       "to tell that something happened, set a 'reduction(||) bool' and test it after the loop"
                     ])
    ;   true
    ).

% Only statements are entered, and so no lambda.
jumps(Break, block(Statements, _)) --> !, foldl(jumps(Break), Statements).
jumps(Break, if(_, Then, Else, _)) --> !, jumps(Break, Then), jumps(Break, Else).
jumps(Break, label(Label, Statement, _)) --> !, [label(Label)], jumps(Break, Statement).
jumps(Break, Statement) --> { prefixed(Statement, Inner) }, !, jumps(Break, Inner).
jumps(_, Statement) --> { takes_break(Statement, Body) }, !, jumps(stays, Body).
jumps(leaves, break(At)) --> !, [jump(break, [], At)].
jumps(_, return(_, At)) --> !, [jump(return, [], At)].
jumps(_, goto(Label, At)) --> !, [jump(goto, Label, At)].
jumps(_, _) --> [].

prefixed(case(_, Statement, _), Statement).
prefixed(default(Statement, _), Statement).
prefixed(unroll(_, Statement, _), Statement).

takes_break(for(_, _, _, Body, _), Body).
takes_break(range_for(_, _, Body, _), Body).
takes_break(while(_, Body, _), Body).
takes_break(do(Body, _, _), Body).
takes_break(switch(_, Body, _), Body).
