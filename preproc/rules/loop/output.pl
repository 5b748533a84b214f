:- module(gpupp_loop_output,
          [ write_lines/1,              % +Lines
            line//2,                    % +Format, +Arguments
            line//3,                    % +Place, +Format, +Arguments
            joined/3,                   % +Separator, +Items, -Text
            file_and_line/3             % +Location, -FileLiteral, -Line
          ]).
:- use_module(library(apply), [foldl/4, maplist/3]).
:- use_module(library(gpupp)).
:- use_module('../c/literals', [quoted/2]).
:- use_module('../c/macros', [tokens_text/2]).

/** <module> Generated lines, and where they come from

The grammars of this library give a list of

  - text(Text): a line, or several
  - source(Span): the user's own text
  - origin(Location): the place that the compiler names for the lines after it
  - at(Location, Text): a line with a place of its own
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
%
%   Lines starts with an origin.
write_lines(Lines) :-
    foldl(write_item, Lines, _, _).

write_item(origin(At), _, At).
write_item(text(Text), At, At) :-
    write_item(at(At, Text), At, At).
write_item(at(At, Text), Origin, Origin) :-
    write_origin(At),
    format("~w~n", [Text]).
write_item(source(Span), Origin, Origin) :-
    write_source(Span),
    nl.
