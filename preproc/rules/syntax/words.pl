:- module(gpupp_words,
          [ word//1,                    % ?Text
            word//2,                    % ?Text, -Location
            group//2,                   % +Opener, -Tokens
            rest//1,                    % -Tokens
            up_to//2,                   % +Texts, -Tokens
            template_arguments//0,
            split_at/3,                 % +Text, +Tokens, -Pieces
            split_list/3,               % +Context, +Tokens, -Pieces
            unparenthesised/2,          % +Tokens, -Inner
            has_word/2,                 % +Text, +Tokens
            tokens_text/2,              % +Tokens, -Text
            quoted/2,                   % +Text, -Literal
            text_tokens/3               % +Text, +Location, -Tokens
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(lists), [append/3]).
:- use_module(library(gpupp), [source_tokens/2, text_span/2]).

/** <module> Cutting lists of raw tokens

The annotation and the header are any C++, and reach the compiler as they
stand. So they are only cut into pieces here, with their brackets respected.
*/

%!  word(?Text:atom)// is semidet.
%!  word(?Text:atom, -Location:integer)// is semidet.
word(Text) --> [t(_, Text, _, _)].
word(Text, At) --> [t(_, Text, At, _)].

%!  group(+Opener:atom, -Tokens:list)// is semidet.
%
%   Tokens in the brackets that start with Opener.
group(Opener, Tokens) -->
    \+ \+ word(Opener),
    bracketed(Tokens).

bracketed(Tokens) -->
    [t(punct, Open, _, _)],
    { depth_change(Open, 1) },
    inside(1, Tokens).

inside(Depth0, Tokens) -->
    [Token],
    {   Token = t(punct, Text, _, _),
        depth_change(Text, Change)
    ->  Depth is Depth0 + Change
    ;   Depth = Depth0
    },
    (   { Depth =:= 0 }
    ->  { Tokens = [] }
    ;   { Tokens = [Token|Rest] },
        inside(Depth, Rest)
    ).

depth_change('(', 1).
depth_change('[', 1).
depth_change('{', 1).
depth_change(')', -1).
depth_change(']', -1).
depth_change('}', -1).

%!  rest(-Tokens:list)// is det.
rest(Tokens, Tokens, []).

%!  up_to(+Texts:list(atom), -Tokens:list)// is det.
%
%   All before the first of Texts that stands outside brackets, or all there is.
up_to(Texts, Tokens) -->
    (   \+ ( word(Text), { memberchk(Text, Texts) } ),
        unit(Tokens, Rest)
    ->  up_to(Texts, Rest)
    ;   { Tokens = [] }
    ).

% One token, or a group with its brackets.
unit(Unit, Tail, Tokens0, Tokens) :-
    (   bracketed(Inside, Tokens0, Tokens)
    ->  Tokens0 = [Opener|After],
        append(Inside, [Closer|_], After),
        append([Opener|Inside], [Closer|Tail], Unit)
    ;   Tokens0 = [Token|Tokens],
        Unit = [Token|Tail]
    ).

%!  split_at(+Text:atom, +Tokens:list, -Pieces:list(list)) is det.
split_at(Text, Tokens, [Piece|Pieces]) :-
    up_to([Text], Piece, Tokens, After),
    (   After = [_|Rest]
    ->  split_at(Text, Rest, Pieces)
    ;   Pieces = []
    ).

%!  split_list(+Context:oneof([types,expressions]), +Tokens:list, -Pieces:list(list)) is det.
%
%   Splits at commas, but not at those between template arguments. Among
%   expressions, `<` opens such arguments only if no operand follows its `>`.
split_list(_, [], []) :-
    !.
split_list(Context, Tokens, Pieces) :-
    phrase(list_items(Context, Pieces), Tokens).

list_items(Context, [Item|Items]) -->
    list_item(Context, Item),
    (   word(',')
    ->  list_items(Context, Items)
    ;   { Items = [] }
    ).

list_item(Context, Item) -->
    up_to([',', <], Before),
    (   \+ word(<)
    ->  { Item = Before }
    ;   (   angles(0, Group, More),
            ends_template(Context)
        ->  []
        ;   unit(Group, More)
        ),
        { append(Before, Group, Item) },
        list_item(Context, More)
    ).

angles(Depth0, Tokens, Tail) -->
    unit(Tokens, Rest),
    {   Tokens = [t(_, Text, _, _)|_],
        (   memberchk(Text-Change, [(<)-1, (>)-(-1), (>>)-(-2)])
        ->  Depth is Depth0 + Change
        ;   Depth = Depth0
        )
    },
    (   { Depth =< 0 }
    ->  { Rest = Tail }
    ;   angles(Depth, Rest, Tail)
    ).

%!  template_arguments// is semidet.
%
%   Angle brackets that no operand follows.
template_arguments -->
    \+ \+ word(<),
    angles(0, _, _),
    ends_template(expressions).

ends_template(types) --> [].
ends_template(expressions) -->
    \+ ( [t(Kind, Text, _, _)], { Kind \== punct ; memberchk(Text, [-, +, *, !, ~]) } ).

%!  unparenthesised(+Tokens:list, -Inner:list) is det.
unparenthesised(Tokens, Inner) :-
    (   phrase(group('(', Inside), Tokens)
    ->  unparenthesised(Inside, Inner)
    ;   Inner = Tokens
    ).

%!  has_word(+Text:atom, +Tokens:list) is semidet.
has_word(Text, Tokens) :-
    memberchk(t(_, Text, _, _), Tokens).

%!  tokens_text(+Tokens:list, -Text:atom) is det.
%
%   Text has one blank wherever Tokens did not touch.
tokens_text(Tokens, Text) :-
    spellings(Tokens, Pieces),
    atomic_list_concat(Pieces, Text).

spellings([], []).
spellings([t(_, Text, _, End)|Tokens], [Text|Pieces]) :-
    (   Tokens = [t(_, _, Begin, _)|_],
        Begin \== End
    ->  Pieces = [' '|Rest]
    ;   Pieces = Rest
    ),
    spellings(Tokens, Rest).

%!  quoted(+Text:text, -Literal:atom) is det.
%
%   Literal is Text as a string literal of C.
quoted(Text, Literal) :-
    string_codes(Text, Bytes),
    foldl(escaped, Bytes, Codes, `"`),
    atom_codes(Literal, [0'"|Codes]).

escaped(Byte, Codes, Tail) :-
    (   memberchk(Byte, `"\\?`)
    ->  Codes = [0'\\, Byte|Tail]
    ;   Byte =:= 0'\n
    ->  Codes = [0'\\, 0'n|Tail]
    ;   between(32, 126, Byte)
    ->  Codes = [Byte|Tail]
    ;   format(codes(Codes, Tail), '\\~|~`0t~8r~3+', [Byte])
    ).

%!  text_tokens(+Text:text, +Location:integer, -Tokens:list) is det.
%
%   The tokens of generated Text, as if they stood at Location.
text_tokens(Text, At, Tokens) :-
    text_span(Text, Span),
    source_tokens(Span, Unplaced),
    maplist(placed(At), Unplaced, Tokens).

placed(At, t(Kind, Text, _, _), t(Kind, Text, At, End)) :-
    End is At + 1.
