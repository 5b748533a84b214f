:- module(gpupp_device_short_loops,
          [ short_loop/7                % +Init, +Test, +Step, +Body, +Env0, -Env, -Trips
          ]).
:- use_module(library(lists), [member/2]).
:- use_module('../c/tree', [descendant/2]).
:- use_module(environment).
:- use_module(errors).
:- use_module(expressions).

/** <module> Short loops that every iteration runs alike

The compiler unrolls `for (int s = 0; s < 3; s++)`, but cannot merge the
counting of its passes. Such a loop tells no iterations apart, so it gets no
mark. A wrong guess here costs balance, never a result.
*/

most_trips(32).

%!  short_loop(+Init, +Test, +Step, +Body, +Env0, -Env, -Trips:positive_integer) is semidet.
%
%   The loop's limits are constants, or follow the short loops around it, and
%   it makes about Trips trips. Env knows of its variable.
short_loop(declare([variable(Name, _, Start, _, _)], _), binary(Relation, id(Name, _), Limit, _), Step, Body, Env0, Env,
           Trips) :-
    memberchk(Relation, [<, <=, >, >=, '!=']),
    steps(Step, Name),
    about(Start, Env0, First),
    about(Limit, Env0, Last),
    ( memberchk(Relation, [<=, >=]) -> Inclusive = 1 ; Inclusive = 0 ),
    Trips is max(1, abs(Last - First) + Inclusive),
    most_trips(Most),
    Trips =< Most,
    \+ ( descendant(Body, Node), disturbs(Node, Name) ),
    Middle is (First + Last) // 2,
    bind(short(Name), about(Middle), Env0, Env).

steps(Step, Name) :-
    member(Step, [unary(Operator, id(Name, _), _), postfix(Operator, id(Name, _), _)]),
    memberchk(Operator, [++, --]),
    !.

disturbs(break(_), _).
disturbs(continue(_), _).
disturbs(return(_, _), _).
disturbs(goto(_, _), _).
disturbs(assign(_, id(Name, _), _, _), Name).
disturbs(Node, Name) :-
    steps(Node, Name).

about(id(Name, _), Env, Value) :-
    local(Env, short(Name), about(Value)),
    !.
about(binary(Operator, Left, Right, _), Env, Value) :-
    memberchk(Operator, [+, -]),
    !,
    about(Left, Env, First),
    about(Right, Env, Second),
    ( Operator == (+) -> Value is First + Second ; Value is First - Second ).
about(Syntax, Env, Value) :-
    ( Syntax = literal(number, _, _) ; Syntax = id(_, _) ),
    attempt(rvalue(Syntax, Env, v(_, _, Category))),
    Category = constant(Value),
    integer(Value),
    !.
