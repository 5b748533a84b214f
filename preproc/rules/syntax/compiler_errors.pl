:- module(gpupp_compiler_errors,
          [ compiler_problems/2         % +Loops, -Problems
          ]).
:- use_module(library(lists), [member/2]).
:- use_module(library(gpupp), [reading/1]).
:- use_module('../code/problems', [place_location/2]).
:- use_module('../loop/obstacles', [remark_words/3]).

/** <module> Clang's errors, in the user's terms

A body is a lambda to Clang, which knows no annotation either. So two mistakes
come back under other names.
*/

%!  compiler_problems(+Loops:list(pair), -Problems:list) is det.
%
%   Problems are as in code/problems.pl. Loops has Begin-End for each gpu loop.
compiler_problems(Loops, Problems) :-
    findall(Problem, clang_problem(Problem), Found),
    findall(Problem, ( member(Clangs, Found), reworded(Loops, Clangs, Problem) ), Reworded),
    ( Reworded = [First|_] -> Problems = [First] ; Problems = Found ).

clang_problem(problem(At, Message, Notes)) :-
    reading(error(Place, Message, Notes0)),
    place_location(Place, At),
    findall(note(Where, Text), ( member(note(Own, Text), Notes0), place_location(Own, Where) ), Notes).

reworded(Loops, problem(At, Clangs, _), problem(At, Message, Advice)) :-
    member(Begin-End, Loops),
    between(Begin, End, At),
    mistake(Clangs, Mistake),
    remark_words(Mistake, Message, Advice).

mistake(Message, jump(goto)) :-
    sub_string(Message, 0, _, _, "use of undeclared label").
mistake(Message, probe) :-
    member(Word, [gpu, vectorized, optimized, collapse]),
    format(string(Unknown), "use of undeclared identifier '~w'", [Word]),
    sub_string(Message, 0, _, _, Unknown).
