:- module(gpupp_annotation,
          [ read_variants/3             % +Span, +BodySpan, -Items
          ]).
:- use_module(library(apply), [foldl/4, maplist/2, maplist/3, partition/4]).
:- use_module(library(lists), [append/3, last/2, member/2]).
:- use_module(library(gpupp)).
:- use_module(body_macros).
:- use_module(entries).
:- use_module(header).
:- use_module(macros).
:- use_module(openmp).
:- use_module(words).

/** <module> A gpu loop, cut into its parts

Expressions stay raw tokens, so that their macros have the values that the
compiler gives them. Only a macro that hides a part of the syntax is expanded,
and by one level at a time.
*/

%!  read_variants(+Span:list, +BodySpan:list, -Items:list) is det.
%
%   A conditional inside the annotation or the header is left to the compilers:
%   each of its branches gets the whole loop. So an item is a directive, as
%   source(Span) or text(Line); or loop(Construct); or the error(Location, Text)
%   of a branch that makes no loop. Construct has these keys:
%
%     - at: the location of the annotation
%     - device, chunk, mode: tokens or `none`
%     - split: none, fixed(Tokens), tuned or tuned(Tokens)
%     - entries: see entries.pl
%     - levels: those of header.pl, outermost first
%     - privatised, team: see openmp.pl
%     - body: the span of the innermost body; function_names: see body_macros.pl
read_variants([Begin, _], [HeaderEnd, BodyEnd], Items) :-
    lazy_source_tokens([HeaderEnd, BodyEnd], AfterHeader),
    body_begin(AfterHeader, HeaderEnd, BodyBegin),
    source_tokens([Begin, BodyBegin], Raw),
    ( Raw = [directive(_, _, _)|_], memberchk(t(_, _, At, _), Raw) -> true ; At = Begin ),
    phrase(variants(Raw, [], certain, At-[BodyBegin, BodyEnd]), Items).

construct(Written, Begin-Span, Construct) :-
    partition(is_openmp_line, Written, Directives, Active),
    read_openmp(Directives, OpenMP, Team),
    phrase(unfolded(Active, 0), Tokens),
    maplist(check_not_generated, Tokens),
    (   phrase(head(Clauses, Pieces, Level), Tokens)
    ->  true
    ;   source_error(Begin, "a macro hides the shape of this gpu loop", ["write the annotation out"])
    ),
    placement(Clauses, Placement),
    common_depth(Clauses, OpenMP, Depth),
    section_pieces(OpenMP, Sections),
    foldl(with_section, Sections, Pieces, AllPieces),
    read_entries(AllPieces, Entries),
    privatised(OpenMP, Privatised),
    check_body_end(Span),
    inner_levels(Depth, Span, Inner, Body),
    maplist(read_level, [Level|Inner], Levels),
    function_names(Body, Names),
    put_dict(_{at: Begin, entries: Entries, levels: Levels, body: Body, privatised: Privatised, team: Team, function_names: Names},
             Placement, Construct).

with_section(Section, Pieces0, Pieces) :-
    Section = [t(_, Name, _, _)|_],
    (   member(Piece, Pieces0),
        phrase(up_to(['['], Declaration), Piece, _),
        last(Declaration, t(_, Name, _, _))
    ->  Pieces = Pieces0
    ;   append(Pieces0, [Section], Pieces)
    ).

common_depth(Clauses, OpenMP, Depth) :-
    depth(Clauses, Own),
    (   memberchk(clause(collapse, Tokens, At), OpenMP)
    ->  depth([clause(collapse, [Tokens], At)], Depth),
        (   memberchk(clause(collapse, _, _), Clauses),
            Own =\= Depth
        ->  source_error(At, "the annotation and the OpenMP line collapse different numbers of loops", ["remove one 'collapse'"])
        ;   true
        )
    ;   Depth = Own
    ).

% A conditional that holds the header may end before the body.
body_begin(Tokens, Begin0, Begin) :-
    (   Tokens = [directive([t(_, Word, _, _)|_], _, _)|_],
        memberchk(Word, [elif, else, endif]),
        conditional(1, _, Tokens, Rest),
        Rest = [Next|_]
    ->  token_span(Next, [Begin1, _]),
        body_begin(Rest, Begin1, Begin)
    ;   Begin = Begin0
    ).

% The annotation may stand in a conditional of its own, which then ends before
% the loop. Its closing lines are kept. Any pragma but OpenMP's was meant for the serial loop.
variants(Raw, Before0, Certainty, Place) -->
    (   { append(Front, [directive(Line, Begin, End)|After], Raw) }
    ->  { append(Before0, Front, Before) },
        (   { Line = [t(_, Word, _, _)|_], Word \== pragma }
        ->  after_directive(Word, [directive(Line, Begin, End)|After], Before, Certainty, Place)
        ;   { is_openmp_line(directive(Line, Begin, End)) }
        ->  variants(After, [directive(Line, Begin, End)|Before], Certainty, Place)
        ;   variants(After, Before, Certainty, Place)
        )
    ;   { append(Before0, Raw, Tokens) },
        (   { Certainty == certain }
        ->  { construct(Tokens, Place, Construct) },
            [loop(Construct)]
        ;   { catch(( construct(Tokens, Place, Construct), Item = loop(Construct) ),
                    source_error(At, Text, _),
                    Item = error(At, Text)) },
            [Item]
        )
    ).

after_directive(Word, Raw, Before, Certainty, Place) -->
    { Raw = [directive(_, Begin, _)|_] },
    (   { memberchk(Word, [else, elif, endif]),
          append(_, [directive([t(_, endif, _, _)|_], _, Last)|Rest], Raw)
        }
    ->  [source([Begin, Last])],
        variants(Rest, Before, Certainty, Place)
    ;   { conditional(0, Group, Raw, Rest) }
    ->  branches(Group, Before, Rest, Place)
    ;   { source_error(Begin, "'#~w' cannot stand inside a gpu loop's annotation or header"-[Word],
                       ["only a conditional that ends before the body can; put this above the loop"]) }
    ).

branches([directive([t(_, Word, _, _)|_], Begin, End)|Tokens], Before, Rest, Place) -->
    [source([Begin, End])],
    (   { Word == endif }
    ->  []
    ;   { branch(Branch, Tokens, Later),
          append(Branch, Rest, Raw)
        },
        variants(Raw, Before, uncertain, Place),
        (   { Word \== else, Later = [_] }
        ->  [text("#else")],
            variants(Rest, Before, uncertain, Place)
        ;   []
        ),
        branches(Later, Before, Rest, Place)
    ).

branch(Branch) -->
    (   \+ \+ ( [directive([t(_, Word, _, _)|_], _, _)], { memberchk(Word, [elif, else, endif]) } )
    ->  { Branch = [] }
    ;   conditional(0, Unit),
        { append(Unit, Rest, Branch) },
        branch(Rest)
    ).

% All up to the `#endif` of the conditional that starts here, if it holds no other directives.
conditional(Depth0, [Token|Tokens]) -->
    [Token],
    {   Token = directive([t(_, Word, _, _)|_], _, _)
    ->  memberchk(Word-Change, [if-1, ifdef-1, ifndef-1, elif-0, else-0, pragma-0, endif-(-1)]),
        Depth is Depth0 + Change
    ;   Depth = Depth0
    },
    ( { Depth =:= 0 } -> { Tokens = [] } ; conditional(Depth, Tokens) ).

% Expands the macros that stand outside brackets.
unfolded([], _) --> [].
unfolded([Token|Tokens], Count) -->
    (   { Count < 1000,
          expand_once([Token|Tokens], Expanded)
        }
    ->  { Next is Count + 1 },
        unfolded(Expanded, Next)
    ;   { phrase(group(_, Inside), [Token|Tokens], Rest) }
    ->  { append(Inside, [Closer|_], Tokens) },
        foldl(token, [Token|Inside]), [Closer],
        unfolded(Rest, Count)
    ;   [Token],
        unfolded(Tokens, Count)
    ).

token(Token) --> [Token].

check_not_generated(t(_, Name, At, _)) :-
    (   atom_concat(gpupp_, Rest, Name),
        is_generated(Rest)
    ->  source_error(At, "'~w' is a name that gpupp generates"-[Name],
                     ["give it one that does not start with 'gpupp_'"])
    ;   true
    ).

% What the glue and the lowered procedure declare around the user's names.
is_generated(Name) :-
    memberchk(Name, [ '', arguments, call, count, elements, end, folds, glue, item, items, iteration, levels, 'Loop',
                      marks, parameters, placement, position, procedure, range, sequence, site, stop ]).
is_generated(Name) :-
    member(Family, [array_, own_, part_, values_, whole_]),
    sub_atom(Name, 0, _, _, Family).
is_generated(Name) :-
    sub_atom(Name, 1, 1, _, Digit),
    atom_number(Digit, _).

head(Clauses, Parameters, level(Keyword, Header, At)) -->
    clauses(Clauses),
    word(gpu, GpuAt),
    up_to([for, while], List),
    word(Keyword, At),
    group('(', Header),
    { parameter_list(List, GpuAt, Parameters) }.

clauses([clause(Name, Arguments, At)|Clauses]) -->
    word(Name, At),
    { Name \== gpu },
    group('(', Tokens),
    !,
    { arguments(Tokens, Arguments) },
    clauses(Clauses),
    {   memberchk(clause(Name, _, Again), Clauses)
    ->  source_error(Again, "'~w' is given twice"-[Name], [])
    ;   memberchk([], Arguments)
    ->  source_error(At, "an argument of '~w' is empty"-[Name], [])
    ;   true
    }.
clauses([]) --> [].

arguments(Tokens, Arguments) :-
    split_list(expressions, Tokens, Pieces),
    foldl(unfolded_argument, Pieces, Arguments, []).

unfolded_argument(Piece, Arguments, Tail) :-
    (   expand_macros(Piece, Expanded),
        ( Expanded = [t(_, auto, _, _)] ; split_list(expressions, Expanded, [_, _|_]) ),
        expand_once(Piece, Tokens)
    ->  arguments(Tokens, Pieces),
        append(Pieces, Tail, Arguments)
    ;   Arguments = [Piece|Tail]
    ).

parameter_list([], _, []) :-
    !.
parameter_list(List, At, Parameters) :-
    (   List = [t(_, <, _, _)|Rest]
    ->  true
    ;   source_error(At, "expected '<' or the loop after 'gpu'", ["the list stands in angle brackets"])
    ),
    (   append(Inside, [t(_, >, _, _)], Rest)
    ->  split_list(types, Inside, Parameters)
    ;   last(List, t(_, _, Last, _)),
        source_error(Last, "expected '>' after this, to close the loop's parameters", [])
    ),
    (   memberchk([], Parameters)
    ->  source_error(At, "a parameter is missing before or after a comma", [])
    ;   true
    ).

placement(Clauses, _{device: Device, mode: Mode, chunk: Chunk, split: Split}) :-
    (   \+ memberchk(clause(vectorized, _, _), Clauses)
    ->  Arguments = [none, none]
    ;   memberchk(clause(vectorized, Arguments, At), Clauses)
    ),
    (   Arguments = [Device, Chunk]
    ->  Mode = none
    ;   Arguments = [Device, Mode, Chunk]
    ->  true
    ;   source_error(At, "'vectorized' takes two or three arguments",
                     ["write 'vectorized(DEVICE, CHUNK)' or 'vectorized(DEVICE, MODE, CHUNK)'"])
    ),
    (   memberchk(clause(optimized, SplitArguments, SplitAt), Clauses)
    ->  (   split(SplitArguments, Split)
        ->  true
        ;   source_error(SplitAt, "'optimized' takes a share, 'auto', or 'auto' and a first share",
                         ["write 'optimized(0.7)', 'optimized(auto)' or 'optimized(auto, 0.7)'"])
        )
    ;   Split = none
    ).

split([[t(_, auto, _, _)]], tuned).
split([[t(_, auto, _, _)], Share], tuned(Share)).
split([Share], fixed(Share)).

depth(Clauses, Depth) :-
    (   memberchk(clause(collapse, Arguments, At), Clauses)
    ->  (   Arguments = [Tokens],
            expand_macros(Tokens, Expanded),
            unparenthesised(Expanded, [t(number, Text, _, _)]),
            split_string(Text, "", "uUlL", [Digits]),
            number_string(Depth, Digits),
            integer(Depth),
            Depth >= 1
        ->  true
        ;   source_error(At, "'collapse' takes the number of nested loops, such as 'collapse(2)'", [])
        )
    ;   Depth = 1
    ).

inner_levels(1, Body, [], Body) :-
    !.
inner_levels(Depth, Span, Levels, Body) :-
    source_tokens(Span, Tokens),
    nest(Depth, Tokens, Levels, Innermost),
    Innermost = [First|_],
    last(Innermost, Last),
    token_span(First, [Begin, _]),
    token_span(Last, [_, End]),
    Body = [Begin, End].

nest(1, Tokens, [], Tokens) :-
    !.
nest(Depth, Tokens, [level(Keyword, Header, At)|Levels], Innermost) :-
    (   phrase(group('{', Inside), Tokens),
        Inside \== []
    ->  nest(Depth, Inside, [level(Keyword, Header, At)|Levels], Innermost)
    ;   phrase(( word(Keyword, At), group('(', Header), rest(Rest) ), Tokens),
        memberchk(Keyword, [for, while]),
        Rest \== []
    ->  (   phrase(( statement_end, [Extra], rest(_) ), Rest),
            \+ ( Extra = t(_, Word, _, _), memberchk(Word, [else, while]) )
        ->  imperfect_nest(Extra)
        ;   Fewer is Depth - 1,
            nest(Fewer, Rest, Levels, Innermost)
        )
    ;   Tokens = [First|_],
        imperfect_nest(First)
    ).

statement_end --> group('{', _), !.
statement_end --> up_to([;], _), word(;).

imperfect_nest(Token) :-
    token_span(Token, [At, _]),
    source_error(At, "each collapsed loop must hold the next loop and nothing else",
                 ["move this into the innermost loop, or collapse fewer loops"]).

token_span(t(_, _, Begin, End), [Begin, End]).
token_span(directive(_, Begin, End), [Begin, End]).
