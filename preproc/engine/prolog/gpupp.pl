:- module(gpupp,
          [ source_text/2,              % +Span, -String
            source_tokens/2,            % +Span, -Tokens
            lazy_source_tokens/2,       % +Span, -Tokens
            text_span/2,                % +Text, -Span
            source_position/4,          % +Location, -File, -Line, -Column
            source_location/4,          % +File, +Line, +Column, -Location
            source_line/2,              % +Location, -String
            macro_at/3,                 % +Location, +Name, -Macro
            plan_blocks/1,              % -Blocks
            input_spans/1,              % -Spans
            source_error/3,             % +Location, +Message, +Notes
            report_error/3,             % +Location, +Message, +Notes
            take_errors/1,              % -Errors
            source_warning/3,           % +Location, +Message, +Notes
            take_warnings/1,            % -Warnings
            source_note/2,              % +Location, +Message
            take_notes/1,               % -Notes
            write_source/1,             % +Span
            write_origin/1,             % +Location
            write_outside/2,            % +Where, +Text
            current_pass/2,             % -Pass, -Passes
            request_reading/0,
            reading/1,                  % ?Fact
            set_reading/1               % +Facts
          ]).
:- use_module(library(apply), [maplist/3]).
:- use_module(library(error), [must_be/2]).
:- use_module(library(lists), [append/3]).
:- use_module(reading, [named_file/1, reading/1, set_reading/1]).

/** <module> The translator, as rules see it

A _location_ is an integer that names one byte of the input; the next byte
of the file is the next integer. A _span_ is `[Begin, End]`, two locations
in one file, with End excluded. Text has one character for each byte.

A _message_ is a text or `Format-Arguments`, as for format/2. A _note_ is a
message or `note(Location, Message)`.
*/

:- dynamic
    warning/3,                          % Location, Text, Notes
    noted/2,                            % Location, Text
    reported/3.                         % Location, Text, Notes

%!  source_text(+Span:list, -Text:string) is det.
%   Text is the raw text of Span, with its comments and macros.
source_text([Begin, End], Text) :-
    gpupp_host:text(Begin, End, Text).

%!  source_tokens(+Span:list, -Tokens:list) is det.
%   The C++ tokens of Span. Comments are gone and spliced lines joined;
%   nothing is expanded, and inactive branches are there. A token is
%   `t(Kind, Atom, Begin, End)`, with Kind one of `name`, `number`, `char`,
%   `string` and `punct`, and Atom its spelling. A directive line is
%   `directive(Tokens, Begin, End)`, without its `#` among Tokens.
source_tokens([Begin, End], Tokens) :-
    gpupp_host:tokens(Begin, End, Tokens).

%!  lazy_source_tokens(+Span:list, -Tokens:list) is det.
%   As source_tokens/2, but the list is made as it is walked. So a whole file
%   takes little memory, provided that nothing holds on to the list's start.
lazy_source_tokens([Begin, End], Tokens) :-
    gpupp_host:token_block(Begin, End, Block, Unread),
    (   Unread =:= End
    ->  Tokens = Block
    ;   append(Block, Rest, Tokens),
        freeze(Rest, more_tokens([Unread, End], Rest))
    ).

more_tokens(Span, [Token|Tokens]) :-
    lazy_source_tokens(Span, [Token|Tokens]).

%!  text_span(+Text:text, -Span:list) is det.
%   Span holds Text, in a new file named `<text>`.
text_span(Text, [Begin, End]) :-
    gpupp_host:add_text(Text, Begin, End).

%!  source_position(+Location:integer, -File:atom, -Line:integer, -Column:integer) is det.
%   Lines and columns count from 1.
source_position(Location, File, Line, Column) :-
    gpupp_host:position(Location, File, Line, Column).

%!  source_location(+File:text, +Line:nonneg, +Column:nonneg, -Location:integer) is det.
%   Location is the place that a compiler names so. It has a text only in a
%   file that gpupp has read or that the reader's facts name.
source_location(File0, Line, Column, Location) :-
    must_be(nonneg, Line),
    must_be(nonneg, Column),
    text_to_string(File0, Name),
    atom_string(File, Name),
    (   named_file(File)
    ->  IsNamed = true
    ;   IsNamed = false
    ),
    gpupp_host:locate(File, Line, Column, IsNamed, Location).

%!  source_line(+Location:integer, -Text:string) is det.
%   Text is the line around Location, without its line end.
source_line(Location, Text) :-
    gpupp_host:line(Location, Text).

%!  macro_at(+Location:integer, +Name:atom, -Macro:compound) is semidet.
%   Name is a macro at Location. Macro is `macro(Parameters, Tokens)`, where
%   Parameters is a list of atoms (`'...'` among them), or `none` for an
%   object-like macro.
macro_at(Location, Name, macro(Parameters, Tokens)) :-
    gpupp_host:macro(Location, Name, Parameters, Tokens).

%!  plan_blocks(-Blocks:list) is det.
%   The active `#pragma plan` blocks of the whole input, in order, each as
%   `block(common, Span)` or `block(gpu, Span)`.
plan_blocks(Blocks) :-
    gpupp_host:blocks(Blocks).

%!  input_spans(-Spans:list) is det.
%   One span for the whole of each of the user's files that gpupp has read.
input_spans(Spans) :-
    gpupp_host:input_spans(Spans).

%!  source_error(+Location:integer, +Message, +Notes:list) is erroneous.
%   Ends the translation with an error at Location.
%
%   @throws source_error(Location, Text, Notes), where Text is a string and
%   each of Notes a string or `note(Location, String)`.
source_error(Location, Message, Notes0) :-
    diagnostic(Location, Message, Notes0, Text, Notes),
    throw(source_error(Location, Text, Notes)).

diagnostic(Location, Message, Notes0, Text, Notes) :-
    must_be(nonneg, Location),
    message_text(Message, Text),
    maplist(note_text, Notes0, Notes).

%!  report_error(+Location:integer, +Message, +Notes:list) is det.
%   Prints an error, unless the same was printed before. The translation ends
%   after this pass. Location 0 is nowhere.
report_error(Location, Message, Notes0) :-
    diagnostic(Location, Message, Notes0, Text, Notes),
    (   reported(Location, Text, Notes)
    ->  true
    ;   assertz(reported(Location, Text, Notes)),
        gpupp_host:report(Location, Text, Notes)
    ).

%!  take_errors(-Errors:list) is det.
%   Removes the errors reported so far, each `error(Location, Text, Notes)`.
%   This is how a test sees them.
take_errors(Errors) :-
    findall(error(Location, Text, Notes), retract(reported(Location, Text, Notes)), Errors).

%!  source_warning(+Location:integer, +Message, +Notes:list) is det.
%   Warns at Location. Only the warnings of the last pass are shown, each once.
source_warning(Location, Message, Notes0) :-
    diagnostic(Location, Message, Notes0, Text, Notes),
    (   warning(Location, Text, Notes)
    ->  true
    ;   assertz(warning(Location, Text, Notes))
    ).

%!  source_note(+Location:integer, +Message) is det.
%   As source_warning/3, for what is worth knowing and no mistake.
source_note(Location, Message) :-
    diagnostic(Location, Message, [], Text, _),
    ( noted(Location, Text) -> true ; assertz(noted(Location, Text)) ).

%!  take_notes(-Notes:list) is det.
%   Removes the notes given so far, each `note(Location, Text)`.
take_notes(Notes) :-
    findall(note(Location, Text), retract(noted(Location, Text)), Notes).

%!  take_warnings(-Warnings:list) is det.
%   Removes the warnings given so far, each `warning(Location, Text, Notes)`.
%   This is how a test sees them.
take_warnings(Warnings) :-
    findall(warning(Location, Text, Notes), retract(warning(Location, Text, Notes)), Warnings).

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
    gpupp_host:write_source(Out, Begin, End).

%!  write_origin(+Location:integer) is det.
%   What the goals of this call write from here on is attributed to the line
%   of Location. It does nothing while output is diverted.
write_origin(Location) :-
    current_output(Out),
    gpupp_host:write_origin(Out, Location).

%!  write_outside(+Where:oneof([start, end]), +Text:text) is det.
%   Text goes, as whole lines, before the first line of the output or after
%   the last. Only the last pass counts, and each distinct Text once.
write_outside(Where, Text0) :-
    must_be(oneof([start, end]), Where),
    text_to_string(Text0, Text),
    gpupp_host:write_outside(Where, Text).

%!  request_reading is det.
%   In the pass before the last: in the last pass this call is to come after
%   the calls that have not asked, and reading/1 is to describe the program.
request_reading :-
    gpupp_host:request_reading.

%!  current_pass(-Pass:integer, -Passes:integer) is det.
%   This is pass number Pass of Passes, counted from 1.
current_pass(Pass, Passes) :-
    gpupp_host:pass(Pass, Passes).
