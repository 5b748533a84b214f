:- module(gpupp_openmp,
          [ is_openmp_line/1,           % +Token
            read_openmp/2,              % +Directives, -Clauses
            privatised/2,               % +Clauses, -Pairs
            section_pieces/2,           % +Clauses, -Pieces
            check_no_openmp_above/1     % +Location
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [append/3, member/2]).
:- use_module(library(gpupp)).
:- use_module(macros).
:- use_module(words).

/** <module> The `#pragma omp parallel for` line of a gpu loop

The rules find reductions and private variables in the serial code, and choose their
own schedule. So only those clauses count that say more than the code does.
*/

%!  is_openmp_line(+Token) is semidet.
is_openmp_line(directive([t(_, pragma, _, _), t(_, omp, _, _)|_], _, _)).

%!  read_openmp(+Directives:list, -Clauses:list) is det.
%
%   Clauses has clause(Name, Tokens, Location) for each clause with arguments.
read_openmp([], []).
read_openmp([directive([_, _|Written], At, _)|Others], Clauses) :-
    expand_macros(Written, Tokens),
    (   Others = [directive(_, Second, _)|_]
    ->  source_error(Second, "a gpu loop takes only one OpenMP line", [])
    ;   phrase(directive_name, Tokens, Rest)
    ->  phrase(clauses(Clauses), Rest)
    ;   source_error(At, "only 'omp parallel for' or 'omp simd' can stand on a gpu loop",
                     ["one thread starts a gpu loop: take it out of any parallel region, and write 'omp parallel for'"])
    ).

directive_name --> word(parallel), ( word(for) ; word(loop) ), ( word(simd) -> [] ; [] ).
directive_name --> word(simd).

clauses(Clauses) -->
    (   word(',')
    ->  clauses(Clauses)
    ;   word(Name, At)
    ->  { check_clause(Name, At) },
        ( group('(', Tokens) -> { Clauses = [clause(Name, Tokens, At)|Rest] } ; { Clauses = Rest } ),
        clauses(Rest)
    ;   { Clauses = [] }
    ).

check_clause(Name, At) :-
    (   memberchk(Name, [ reduction, private, firstprivate, lastprivate, collapse, shared, default, copyin, schedule, if,
                          num_threads, proc_bind, order, safelen, simdlen, aligned, nontemporal, allocate ])
    ->  true
    ;   memberchk(Name-Advice, [ ordered-"do what needs the order in a loop of its own, after this one",
                                 linear-"compute the variable from the loop's own" ])
    ->  source_error(At, "a gpu loop cannot have the OpenMP clause '~w'"-[Name], [Advice])
    ;   source_error(At, "'~w' is not a clause of 'omp parallel for'"-[Name], [])
    ).

%!  privatised(+Clauses:list, -Pairs:list(pair)) is det.
%
%   Pairs has Name-Clause for `private`, `firstprivate` and `lastprivate`.
privatised(Clauses, Pairs) :-
    findall(Name-Kind,
            ( member(Kind, [private, firstprivate, lastprivate]),
              listed(Clauses, Kind, [t(name, Name, _, _)])
            ),
            Pairs).

listed(Clauses, Kind, Item) :-
    member(clause(Kind, Tokens, _), Clauses),
    ( split_at(:, Tokens, [_, List]) -> true ; List = Tokens ),
    split_list(expressions, List, Items),
    member(Item, Items).

%!  section_pieces(+Clauses:list, -Pieces:list(list)) is det.
%
%   The array sections of reductions, such as `bins[:n]`. They read like entries of the list.
section_pieces(Clauses, Pieces) :-
    findall(Item,
            ( listed(Clauses, reduction, Item),
              phrase(( [t(name, _, _, _)], group('[', Section) ), Item),
              split_at(:, Section, [_, [_|_]])
            ),
            Pieces).

%!  check_no_openmp_above(+Location:integer) is det.
%
%   The scanner takes a line right above the annotation, but cannot see into `#ifdef _OPENMP`.
check_no_openmp_above(Location) :-
    source_position(Location, File, Line, _),
    (   foldl(line_above(File), [["endif"], ["pragma", "omp"|Words]], Line-_, _-At),
        memberchk("for", Words)
    ->  source_error(At, "an OpenMP line above a gpu loop cannot stand in a conditional", ["move the annotation above the conditional"])
    ;   true
    ).

line_above(File, Words, Line0-_, Line-At) :-
    Line is Line0 - 1,
    Line > 0,
    source_location(File, Line, 1, At),
    source_line(At, Text),
    split_string(Text, " \t#", " \t#\r", All),
    findall(Word, ( member(Word, All), Word \== "" ), Found),
    append(Words, _, Found),
    ( Words = [_] ; Words = Found ),
    !.
