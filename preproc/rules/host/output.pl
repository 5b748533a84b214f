:- module(gpupp_output,
          [ write_lines/1,              % +Lines
            line//2,                    % +Format, +Arguments
            line//3,                    % +Place, +Format, +Arguments
            check//3,                   % +Place, +Format, +Arguments
            static_assertion//3,        % +Place, +Condition, +Message
            joined/3,                   % +Separator, +Items, -Text
            file_and_line/3             % +Location, -FileLiteral, -Line
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(gpupp)).
:- use_module('../syntax/words', [quoted/2, tokens_text/2]).

/** <module> Generated lines, and where they come from

The grammars of this library give a list of

  - origin(Location), first: the place that the compiler names for a line
  - text(Text): a line; lines(Text): several, which may be directives
  - at(Location, Text): a line with a place of its own
  - check(Location or origin, Text): the same, but added to the line before it
    if that has the same place, as each line costs a `#line`
  - source(Span): the user's own text
*/

%!  line(+Format:string, +Arguments:list)// is det.
%!  line(+Place, +Format:string, +Arguments:list)// is det.
%
%   As format/2, but an argument may be a list of tokens. Place is a location,
%   or tokens that start at it.
line(Format, Arguments) -->
    { formatted(Format, Arguments, Text) },
    [text(Text)].

line(Place, Format, Arguments) -->
    { formatted(Format, Arguments, Text),
      ( Place = [t(_, _, At, _)|_] -> true ; At = Place )
    },
    [at(At, Text)].

%!  check(+Place, +Format:string, +Arguments:list)// is det.
check(Place, Format, Arguments) -->
    { formatted(Format, Arguments, Text) },
    [check(Place, Text)].

%!  static_assertion(+Place, +Condition, +Message)// is det.
%
%   Condition and Message are as the items of joined/3.
static_assertion(Place, Condition, Message) -->
    { joined('', ["gpupp: ", Message], Text),
      quoted(Text, Literal)
    },
    check(Place, "static_assert(~w, ~w);", [Condition, Literal]).

formatted(Format, Arguments, Text) :-
    maplist(argument_text, Arguments, Texts),
    format(string(Text), Format, Texts).

argument_text(Argument, Text) :-
    (   is_list(Argument)
    ->  tokens_text(Argument, Text)
    ;   Argument = Format-Arguments
    ->  formatted(Format, Arguments, Text)
    ;   Text = Argument
    ).

%!  joined(+Separator:text, +Items:list, -Text:atom) is det.
%
%   An item is a text, a list of tokens, or Format-Arguments.
joined(Separator, Items, Text) :-
    maplist(argument_text, Items, Texts),
    atomic_list_concat(Texts, Separator, Text).

%!  file_and_line(+Location:integer, -File:atom, -Line:integer) is det.
%
%   File is a C++ string literal.
file_and_line(At, Literal, Line) :-
    source_position(At, File, Line, _),
    quoted(File, Literal).

%!  write_lines(+Lines:list) is det.
write_lines([origin(Origin)|Lines]) :-
    foldl(write_item(Origin), Lines, none, _),
    nl.

% The state is the source line that a check may be added to, or `none`.
write_item(Origin, text(Text), Open0, Open) :-
    write_item(Origin, at(Origin, Text), Open0, Open).
write_item(_, at(At, Text), _, File-Line) :-
    nl,
    write_origin(At),
    write(Text),
    source_position(At, File, Line, _).
write_item(Origin, check(At0, Text), Open0, Open) :-
    ( At0 == origin -> At = Origin ; At = At0 ),
    (   Open0 = File-Line,
        source_position(At, File, Line, _)
    ->  format(" ~w", [Text]),
        Open = Open0
    ;   write_item(Origin, at(At, Text), Open0, Open)
    ).
write_item(Origin, lines(Text), _, none) :-
    Beside is Origin + 1,               % A `#line` in Text holds until the origin changes.
    write_item(Origin, at(Beside, Text), none, _).
write_item(_, source(Span), _, none) :-
    nl,
    write_source(Span).
