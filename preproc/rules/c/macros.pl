:- module(gpupp_c_macros,
          [ expand_macros/2,            % +Tokens, -Expanded
            expand_macros/4,            % +Tokens, +Macros, -Expanded, -Uses
            no_macros/1,                % -Macros
            put_macro/5,                % +Name, +From, +Definition, +Macros0, -Macros
            macro_definition/4,         % +Macros, +Location, +Name, -Definition
            lasting_macros/2,           % +Macros0, -Macros
            fallback_for_library/1,     % +Name
            tokens_text/2               % +Tokens, -Text
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(assoc), [assoc_to_list/2, empty_assoc/1, get_assoc/3, put_assoc/4]).
:- use_module(library(lists), [append/3, last/2, member/2]).
:- use_module(library(gpupp)).
:- use_module(literals, [quoted/2]).

/** <module> Macro expansion

A replacement is pushed back on the input, followed by a marker. The macro is
disabled until its marker is read, and its name is painted if it is met before
that, so expansion ends. Tokens of a replacement stand where the macro was
used; those of an argument keep their place.

`Macros` overrides macro_at/3 where the directives were read differently. A
Definition is `macro(Parameters, Tokens)` or `none`, or either inside
per_side/1 if `__GPU__` had a say in it.
*/

%!  no_macros(-Macros) is det.
no_macros(Macros) :-
    empty_assoc(Macros).

%!  put_macro(+Name:atom, +From:integer, +Definition, +Macros0, -Macros) is det.
%
%   Name has Definition from the location From on.
put_macro(Name, From, Definition, Macros0, Macros) :-
    (   get_assoc(Name, Macros0, History)
    ->  true
    ;   History = []
    ),
    put_assoc(Name, Macros0, [From-Definition|History], Macros).

%!  lasting_macros(+Macros0, -Macros) is det.
%
%   Macros has what later text cannot learn from macro_at/3.
lasting_macros(Macros0, Macros) :-
    assoc_to_list(Macros0, Histories),
    no_macros(Empty),
    foldl(keep_if_per_side, Histories, Empty, Macros).

keep_if_per_side(Name-[_-Definition|_], Macros0, Macros) :-
    (   Definition = per_side(_)
    ->  put_macro(Name, 0, Definition, Macros0, Macros)
    ;   Macros = Macros0
    ).

%!  macro_definition(+Macros, +Location:integer, +Name:atom, -Definition) is det.
macro_definition(Macros, At, Name, Definition) :-
    (   get_assoc(Name, Macros, History),
        member(From-Found, History),
        From =< At
    ->  Definition = Found
    ;   macro_at(At, Name, Found)
    ->  Definition = Found
    ;   Definition = none
    ).

%!  expand_macros(+Tokens:list, -Expanded:list) is det.
%!  expand_macros(+Tokens:list, +Macros, -Expanded:list, -Uses:list) is det.
%
%   Tokens hold no directives. Uses has used(Name, Definition, Location) for
%   each expansion.
expand_macros(Tokens, Expanded) :-
    no_macros(Macros),
    expand_macros(Tokens, Macros, Expanded, _).

expand_macros(Tokens, Macros, Expanded, Uses) :-
    phrase(expand(Tokens, Macros, [], Painted), Uses),
    maplist(unpaint, Painted, Expanded).

unpaint(Token0, Token) :-
    (   Token0 = t(painted, Name, Begin, End)
    ->  Token = t(name, Name, Begin, End)
    ;   Token = Token0
    ).

expand([], _, _, []) --> [].
expand([Token|Tokens], Macros, Active, Output) -->
    expand(Token, Tokens, Macros, Active, Output).

expand(leave, Tokens, Macros, [_|Active], Output) -->
    expand(Tokens, Macros, Active, Output).
expand(t(Kind, Name, At, End), Tokens, Macros, Active, Output) -->
    (   { Kind \== name }
    ->  { Output = [t(Kind, Name, At, End)|Rest] },
        expand(Tokens, Macros, Active, Rest)
    ;   { memberchk(Name, Active) }
    ->  { Output = [t(painted, Name, At, End)|Rest] },
        expand(Tokens, Macros, Active, Rest)
    ;   { position_macro(Name, At, End, Token) }
    ->  { Output = [Token|Rest] },
        expand(Tokens, Macros, Active, Rest)
    ;   { macro_definition(Macros, At, Name, Definition),
          ( Definition = macro(Parameters, Body) ; Definition = per_side(macro(Parameters, Body)) ),
          \+ fallback_for_library(Name),
          invocation(Parameters, t(Kind, Name, At, End), Arguments, Active-Tokens, Active1-Tokens1)
        }
    ->  [used(Name, Definition, At)],
        substitute(Body, Arguments, use(At, End, Macros, Active1), Pieces),
        { paste(Pieces, Input, [leave|Tokens1]) },
        expand(Input, Macros, [Name|Active1], Output)
    ;   { Output = [t(Kind, Name, At, End)|Rest] },
        expand(Tokens, Macros, Active, Rest)
    ).

position_macro('__LINE__', At, End, t(number, Text, At, End)) :-
    source_position(At, _, Line, _),
    format(atom(Text), '~d', [Line]).
position_macro('__FILE__', At, End, t(string, Text, At, End)) :-
    source_position(At, File, _, _),
    quoted(File, Text).

%!  fallback_for_library(+Name:atom) is semidet.
%
%   People define M_PI under `#ifndef M_PI`. Only the compiler knows who won.
fallback_for_library(Name) :-
    atom_concat('M_', Rest, Name),
    memberchk(Rest, [ 'PI', 'PI_2', 'PI_4', '1_PI', '2_PI', '2_SQRTPI', 'E', 'LN2', 'LN10', 'LOG2E', 'LOG10E', 'SQRT2',
                      'SQRT1_2'
                    ]).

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
substitute([], _, _, []) --> [].
substitute([t(_, Text, _, _)|Body], Arguments, Use, [[String]|Pieces]) -->
    { Text == #,
      Body = [t(name, Name, _, _)|Rest],
      memberchk(Name-Tokens, Arguments)
    },
    !,
    { tokens_text(Tokens, Spelling),
      quoted(Spelling, Quoted),
      placed(Use, t(string, Quoted, _, _), String)
    },
    substitute(Rest, Arguments, Use, Pieces).
substitute([t(_, ',', _, _), t(_, ##, _, _), t(_, '__VA_ARGS__', _, _)|Body], Arguments, Use, Pieces) -->
    { memberchk('__VA_ARGS__'-Tokens, Arguments) },
    !,
    {   Tokens == []
    ->  Rest = Body
    ;   Rest = [t(punct, ',', _, _), t(name, '__VA_ARGS__', _, _)|Body]
    },
    substitute(Rest, Arguments, Use, Pieces).
substitute([t(_, '__VA_OPT__', _, _), t(_, '(', _, _)|Body], Arguments, Use, Pieces) -->
    { memberchk('__VA_ARGS__'-Tokens, Arguments),
      argument(0, [')'], Optional, _, []-Body, []-After)
    },
    !,
    { Tokens == [] -> Rest = After ; append(Optional, After, Rest) },
    substitute(Rest, Arguments, Use, Pieces).
substitute([t(_, ##, _, _), Token|Body], Arguments, Use, [paste, Piece|Pieces]) -->
    !,
    { unexpanded(Token, Arguments, Use, Piece) },
    substitute(Body, Arguments, Use, Pieces).
substitute([Token|Body], Arguments, Use, [Piece|Pieces]) -->
    (   { Token = t(name, Name, _, _),
          memberchk(Name-Tokens, Arguments),
          Body \= [t(_, ##, _, _)|_]
        }
    ->  { Use = use(_, _, Macros, Active) },
        expand(Tokens, Macros, Active, Piece)
    ;   { unexpanded(Token, Arguments, Use, Piece) }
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
