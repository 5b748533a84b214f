:- module(gpupp_openmp,
          [ is_openmp_line/1,           % +Token
            is_openmp_conditional/1,    % +Span
            read_openmp/3,              % +Directives, -Clauses, -Team
            inner_openmp_loop/3,        % +Text, -Kind, -Clauses
            privatised/2,               % +Clauses, -Pairs
            section_pieces/2,           % +Clauses, -Pieces
            check_no_openmp_above/1     % +Location
          ]).
:- use_module(library(apply), [foldl/4]).
:- use_module(library(lists), [append/3, last/2, member/2]).
:- use_module(library(gpupp)).
:- use_module(macros).
:- use_module(words).

/** <module> The `#pragma omp parallel for` or `#pragma omp for` line of a gpu loop

The rules find reductions and private variables in the serial code, and choose their
own schedule. So only those clauses count that say more than the code does.
*/

%!  is_openmp_line(+Token) is semidet.
is_openmp_line(directive([t(_, pragma, _, _), t(_, omp, _, _)|_], _, _)).

%!  is_openmp_conditional(+Span:list) is semidet.
%
%   The conditional in Span holds a loop's OpenMP line, and nothing but pragmas.
is_openmp_conditional(Span) :-
    source_tokens(Span, Tokens),
    forall(member(Token, Tokens),
           ( Token = directive([t(_, Word, _, _)|_], _, _), memberchk(Word, [if, ifdef, ifndef, elif, else, endif, pragma]) )),
    member(Line, Tokens),
    is_openmp_line(Line),
    arg(1, Line, Words),
    member(Kind, [for, loop, simd, taskloop, distribute]),
    has_word(Kind, Words),
    !.

%!  read_openmp(+Directives:list, -Clauses:list, -Team) is det.
%
%   Clauses has clause(Name, Tokens, Location) for each clause with arguments. Team is `none`, or for `omp for`
%   team(Names), with the names that the nearest parallel region above gives each thread a copy of.
read_openmp([], [], none).
read_openmp([directive([_, _|Written], At, _)|Others], Clauses, Team) :-
    expand_macros(Written, Tokens),
    (   Others = [directive(_, Second, _)|_]
    ->  source_error(Second, "a gpu loop takes only one OpenMP line", [])
    ;   phrase(directive_name, Tokens, Rest)
    ->  Team = none
    ;   phrase(( word(for), ( word(simd) -> [] ; [] ) ), Tokens, Rest)
    ->  findall(Name, region_private(At, Name), Names),
        Team = team(Names)
    ;   source_error(At, "only 'omp parallel for', 'omp for' or 'omp simd' can stand on a gpu loop", ["write 'omp parallel for'"])
    ),
    phrase(clauses(Clauses), Rest).

directive_name --> word(parallel), ( word(for) ; word(loop) ), ( word(simd) -> [] ; [] ).
directive_name --> word(simd).

region_private(At, Name) :-
    source_position(At, File, _, _),
    source_location(File, 1, 1, Start),
    source_tokens([Start, At], Tokens),
    findall(Words,
            ( member(directive([t(_, pragma, _, _), t(_, omp, _, _), t(_, parallel, _, _)|Words], _, _), Tokens),
              \+ has_word(for, Words)
            ),
            Regions),
    last(Regions, Written),
    expand_macros(Written, Region),
    append(_, [t(_, Kind, _, _)|After], Region),
    memberchk(Kind, [private, firstprivate, reduction]),
    phrase(group('(', List), After, _),
    listed([clause(Kind, List, At)], Kind, [t(name, Name, _, _)|_]).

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
                          num_threads, proc_bind, order, safelen, simdlen, aligned, nontemporal, allocate, nowait ])
    ->  true
    ;   memberchk(Name-Advice, [ ordered-"do what needs the order in a loop of its own, after this one",
                                 linear-"compute the variable from the loop's own" ])
    ->  source_error(At, "a gpu loop cannot have the OpenMP clause '~w'"-[Name], [Advice])
    ;   source_error(At, "'~w' is not a clause of 'omp parallel for'"-[Name], [])
    ).

%!  inner_openmp_loop(+Text:atom, -Kind:oneof([team,simd]), -Clauses:list(atom)) is semidet.
%
%   Text, the reader's of a pragma, is an `omp parallel for` or `omp simd` with Clauses. A `default` counts only if it makes copies.
inner_openmp_loop(Text, Kind, Clauses) :-
    text_span(Text, Span),
    source_tokens(Span, Tokens),
    phrase(( word(omp), inner_directive(Kind), clause_names(Clauses) ), Tokens).

inner_directive(Kind) -->
    ( word(simd) -> { Kind = simd } ; word(parallel), word(for), { Kind = team } ).

clause_names(Names) -->
    (   ( word(',') ; word(default), word('('), ( word(shared) ; word(none) ), word(')') )
    ->  clause_names(Names)
    ;   word(Name)
    ->  ( group('(', _) -> [] ; [] ),
        { Names = [Name|Rest] },
        clause_names(Rest)
    ;   { Names = [] }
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
%   The scanner has not taken the conditional above Location, so a line at its end would be left without a loop.
check_no_openmp_above(Location) :-
    source_position(Location, File, Line, _),
    (   foldl(line_above(File), [["endif"], ["pragma", "omp"|Words]], Line-_, _-At),
        memberchk("for", Words)
    ->  source_error(At, "gpupp cannot take this OpenMP line out of its conditional",
                     ["give it an '#ifdef _OPENMP' of its own, right above the gpu loop"])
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
