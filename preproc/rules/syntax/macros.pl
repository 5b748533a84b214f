:- module(gpupp_macros,
          [ expand_macros/2,            % +Tokens, -Expanded
            expand_once/2               % +Tokens, -Expanded
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [append/3, last/2]).
:- use_module(library(gpupp)).
:- use_module(words).

/** <module> Macros that hide a part of an annotation or a header

A replacement is pushed back on the input, followed by a marker. The macro is
disabled until its marker is read, and its name is painted if it is met before
that, so expansion ends. Tokens of a replacement stand where the macro was
used; those of an argument keep their place.
*/

%!  expand_macros(+Tokens:list, -Expanded:list) is det.
%
%   Tokens hold no directives.
expand_macros(Tokens, Expanded) :-
    expand(Tokens, _, [], Painted),
    maplist(unpaint, Painted, Expanded).

%!  expand_once(+Tokens:list, -Expanded:list) is semidet.
%
%   Tokens start with a macro, which is replaced by one level.
expand_once([t(name, Name, At, End)|Tokens], Expanded) :-
    macro_at(At, Name, macro(Parameters, Body)),
    \+ has_word(Name, Body),
    (   Parameters == none
    ->  Arguments = [],
        Rest = Tokens
    ;   phrase(group('(', _), Tokens, Rest),
        once(append(Arguments, Rest, Tokens))
    ),
    expand([t(name, Name, At, End)|Arguments], Name, [], Painted),
    maplist(unpaint, Painted, Replacement),
    append(Replacement, Rest, Expanded).

unpaint(Token0, Token) :-
    (   Token0 = t(painted, Name, Begin, End)
    ->  Token = t(name, Name, Begin, End)
    ;   Token = Token0
    ).

% Only is the one macro to expand, or unbound for all.
expand([], _, _, []).
expand([Token|Tokens], Only, Active, Output) :-
    expand(Token, Tokens, Only, Active, Output).

expand(leave, Tokens, Only, [_|Active], Output) :-
    expand(Tokens, Only, Active, Output).
expand(t(Kind, Name, At, End), Tokens, Only, Active, Output) :-
    (   Kind == name,
        memberchk(Name, Active)
    ->  Output = [t(painted, Name, At, End)|Rest],
        expand(Tokens, Only, Active, Rest)
    ;   Kind == name,
        \+ Only \= Name,
        macro_at(At, Name, macro(Parameters, Body)),
        invocation(Parameters, t(Kind, Name, At, End), Arguments, Active-Tokens, Active1-Tokens1)
    ->  substitute(Body, Arguments, use(At, End, Only, Active1), Pieces),
        paste(Pieces, Input, [leave|Tokens1]),
        expand(Input, Only, [Name|Active1], Output)
    ;   Output = [t(Kind, Name, At, End)|Rest],
        expand(Tokens, Only, Active, Rest)
    ).

invocation(none, _, [], State, State) :- !.
invocation(Parameters, t(_, Name, At, _), Arguments, State0, State) :-
    next_token(t(punct, '(', _, _), State0, State1),
    (   arguments(Parameters, Arguments, State1, State)
    ->  true
    ;   source_error(At, "the arguments do not fit the macro '~w'"-[Name], [])
    ).

next_token(Token, Active0-[First|Tokens], State) :-
    (   First == leave
    ->  Active0 = [_|Active],
        next_token(Token, Active-Tokens, State)
    ;   Token = First,
        State = Active0-Tokens
    ).

arguments([], []) --> next_token(t(punct, ')', _, _)).
arguments([Parameter|Parameters], [Name-Tokens|Arguments]) -->
    (   { Parameter == '...' }
    ->  { Name = '__VA_ARGS__' },
        argument(0, [')'], Tokens, Closer)
    ;   { Name = Parameter },
        argument(0, [',', ')'], Tokens, Closer)
    ),
    (   { Closer == ',' }
    ->  { Parameters \== [] },
        arguments(Parameters, Arguments)
    ;   { Parameters == ['...'] }
    ->  { Arguments = ['__VA_ARGS__'-[]] }
    ;   { Parameters == [], Arguments = [] }
    ).

argument(Depth, Closers, Tokens, Closer) -->
    next_token(Token),
    { Token = t(_, Text, _, _) },
    (   { Depth =:= 0, memberchk(Text, Closers) }
    ->  { Tokens = [], Closer = Text }
    ;   {   Text == '(' -> Deeper is Depth + 1
        ;   Text == ')' -> Deeper is Depth - 1
        ;   Deeper = Depth
        },
        { Tokens = [Token|Rest] },
        argument(Deeper, Closers, Rest, Closer)
    ).

% Pieces are lists of tokens, with the atom `paste` for each ##.
substitute([], _, _, []) :-
    !.
substitute([t(_, #, _, _), t(name, Name, _, _)|Body], Arguments, Use, [[String]|Pieces]) :-
    memberchk(Name-Tokens, Arguments),
    !,
    tokens_text(Tokens, Spelling),
    quoted(Spelling, Quoted),
    placed(Use, t(string, Quoted, _, _), String),
    substitute(Body, Arguments, Use, Pieces).
substitute([t(_, ',', _, _), t(_, ##, _, _), t(_, '__VA_ARGS__', _, _)|Body], Arguments, Use, Pieces) :-
    memberchk('__VA_ARGS__'-Tokens, Arguments),
    !,
    (   Tokens == []
    ->  Rest = Body
    ;   Rest = [t(punct, ',', _, _), t(name, '__VA_ARGS__', _, _)|Body]
    ),
    substitute(Rest, Arguments, Use, Pieces).
substitute([t(_, '__VA_OPT__', _, _), t(_, '(', _, _)|Body], Arguments, Use, Pieces) :-
    memberchk('__VA_ARGS__'-Tokens, Arguments),
    argument(0, [')'], Optional, _, []-Body, []-After),
    !,
    ( Tokens == [] -> Rest = After ; append(Optional, After, Rest) ),
    substitute(Rest, Arguments, Use, Pieces).
substitute([t(_, ##, _, _), Token|Body], Arguments, Use, [paste, Piece|Pieces]) :-
    !,
    unexpanded(Token, Arguments, Use, Piece),
    substitute(Body, Arguments, Use, Pieces).
substitute([Token|Body], Arguments, Use, [Piece|Pieces]) :-
    (   Token = t(name, Name, _, _),
        memberchk(Name-Tokens, Arguments),
        Body \= [t(_, ##, _, _)|_]
    ->  Use = use(_, _, Only, Active),
        expand(Tokens, Only, Active, Piece)
    ;   unexpanded(Token, Arguments, Use, Piece)
    ),
    substitute(Body, Arguments, Use, Pieces).

unexpanded(t(name, Name, _, _), Arguments, _, Tokens) :-
    memberchk(Name-Tokens, Arguments),
    !.
unexpanded(Token, _, Use, [Placed]) :-
    placed(Use, Token, Placed).

placed(use(At, End, _, _), t(Kind, Text, _, _), t(Kind, Text, At, End)).

paste([], Tail, Tail).
paste([Piece|Pieces], Tokens, Tail) :-
    (   Pieces = [paste, Right|Rest]
    ->  joined(Piece, Right, Joined),
        paste([Joined|Rest], Tokens, Tail)
    ;   append(Piece, Middle, Tokens),
        paste(Pieces, Middle, Tail)
    ).

joined(Left, [t(_, Second, _, _)|Right], Joined) :-
    last(Left, t(_, First, At, End)),
    !,
    atom_concat(First, Second, Text),
    text_span(Text, Span),
    (   source_tokens(Span, [t(Kind, _, _, _)])
    ->  once(append(Front, [_], Left)),
        append(Front, [t(Kind, Text, At, End)|Right], Joined)
    ;   source_error(At, "pasting '~w' and '~w' does not give a token"-[First, Second], [])
    ).
joined(Left, Right, Joined) :-
    append(Left, Right, Joined).
