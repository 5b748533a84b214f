:- module(gpupp,
          [ source_text/2,              % +Span, -String
            source_tokens/2,            % +Span, -Tokens
            text_span/2,                % +Text, -Span
            source_position/4,          % +Location, -File, -Line, -Column
            macro_at/3,                 % +Location, +Name, -Macro
            plan_blocks/1,              % -Blocks
            source_error/3,             % +Location, +Message, +Notes
            source_warning/3,           % +Location, +Message, +Notes
            write_source/1,             % +Span
            write_origin/1,             % +Location
            current_pass/2              % -Pass, -Passes
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(error), [must_be/2]).
:- use_module(host).

/** <module> The translator, as rules see it

A _location_ is an integer that names one byte of the input; the next byte
of the file is the next integer. A _span_ is `[Begin, End]`, two locations
in one file, with End excluded. Text has one character for each byte.

A _message_ is a text or `Format-Arguments`, as for format/2. A _note_ is a
message or `note(Location, Message)`.
*/

%!  source_text(+Span:list, -Text:string) is det.
%   Text is the raw text of Span, with its comments and macros.
source_text([Begin, End], Text) :-
    host_text(Begin, End, Text).

%!  source_tokens(+Span:list, -Tokens:list) is det.
%   The C++ tokens of Span. Comments are gone and spliced lines joined;
%   nothing is expanded, and inactive branches are there. A token is
%   `t(Kind, Atom, Begin, End)`, with Kind one of `name`, `number`, `char`,
%   `string` and `punct`, and Atom its spelling. A directive line is
%   `directive(Tokens, Begin, End)`, without its `#` among Tokens.
source_tokens([Begin, End], Tokens) :-
    host_tokens(Begin, End, Tokens).

%!  text_span(+Text:text, -Span:list) is det.
%   Span holds Text, in a new file named `<text>`.
text_span(Text, [Begin, End]) :-
    host_add_text(Text, Begin, End).

%!  source_position(+Location:integer, -File:atom, -Line:integer, -Column:integer) is det.
%   Lines and columns count from 1.
source_position(Location, File, Line, Column) :-
    host_position(Location, File, Line, Column).

%!  macro_at(+Location:integer, +Name:atom, -Macro:compound) is semidet.
%   Name is a macro at Location. Macro is `macro(Parameters, Tokens)`, where
%   Parameters is a list of atoms (`'...'` among them), or `none` for an
%   object-like macro.
macro_at(Location, Name, macro(Parameters, Tokens)) :-
    host_macro(Location, Name, Parameters, Tokens).

%!  plan_blocks(-Blocks:list) is det.
%   The active `#pragma plan` blocks of the whole input, in order, each as
%   `block(common, Span)` or `block(gpu, Span)`.
plan_blocks(Blocks) :-
    host_blocks(Blocks).

%!  source_error(+Location:integer, +Message, +Notes:list) is erroneous.
%   Ends the translation with an error at Location.
%
%   @throws source_error(Location, Text, Notes), where Text is a string and
%   each of Notes a string or `note(Location, String)`.
source_error(Location, Message, Notes0) :-
    must_be(nonneg, Location),
    message_text(Message, Text),
    maplist(note_text, Notes0, Notes),
    throw(source_error(Location, Text, Notes)).

%!  source_warning(+Location:integer, +Message, +Notes:list) is det.
%   Warns at Location. Only the warnings of the last pass are shown, each once.
source_warning(Location, Message, Notes0) :-
    must_be(nonneg, Location),
    message_text(Message, Text),
    maplist(note_text, Notes0, Notes),
    host_warning(Location, Text, Notes).

note_text(note(Location, Message), Note) =>
    must_be(nonneg, Location),
    message_text(Message, Text),
    Note = note(Location, Text).
note_text(Message, Text) =>
    message_text(Message, Text).

message_text(Format-Arguments, Text) =>
    format(string(Text), Format, Arguments).
message_text(Message, Text) =>
    text_to_string(Message, Text).

%!  write_source(+Span:list) is det.
%   Writes the raw text of Span to the current output. In a goal's result it
%   keeps its origin and its blank lines, and is not searched for calls.
%   Diverted output, as under with_output_to/2, gets the plain text.
write_source([Begin, End]) :-
    current_output(Out),
    host_write_source(Out, Begin, End).

%!  write_origin(+Location:integer) is det.
%   What the goals of this call write from here on is attributed to the line
%   of Location. It does nothing while output is diverted.
write_origin(Location) :-
    current_output(Out),
    host_write_origin(Out, Location).

%!  current_pass(-Pass:integer, -Passes:integer) is det.
%   This is pass number Pass of Passes, counted from 1.
current_pass(Pass, Passes) :-
    host_pass(Pass, Passes).
