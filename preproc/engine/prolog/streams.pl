:- module(gpupp_streams,
          [ write_value/1,              % +Term
            write_value/2,              % +Out, +Term
            write_call/1,               % +Call
            output_name/1,              % -Name
            divert_output/2,            % +Name, +Mode
            end_diversion/0,
            open_bytes/4,               % +Name, +Mode, -Stream, +Options
            unlink/1,                   % +Name
            file_exists/1,              % +Name
            move_file/2,                % +Old, +New
            flush_streams/0,
            close_streams/0
          ]).
:- use_module(nil, [nil_as_atom/2]).

/** <module> The dialect's output and files

The text of a goal is `user_output`, named `user`. It cannot be closed, so a
goal can always come back to it. Files hold bytes.
*/

:- dynamic
    opened/1,                           % Stream
    diversion/2.                        % Name, Stream

%!  write_value(+Term) is det.
%!  write_value(+Out:stream, +Term) is det.
%   As write/1,2, but a float has six decimals.
write_value(Term) :-
    current_output(Out),
    write_value(Out, Term).

write_value(Out, Term) :-
    (   atom(Term)
    ->  write(Out, Term)
    ;   write_term(Out, Term, [numbervars(true), portray_goal(write_float)])
    ).

:- public write_float/2.

write_float(Float, _Options) :-
    float(Float),
    format("~6f", [Float]).

%!  write_call(+Call:compound) is det.
%   Writes Call as a C++ statement, and a newline.
write_call(Call) :-
    write_value(Call),
    write(;),
    nl.

%!  output_name(-Name) is det.
%   Name is what divert_output/2 takes to come back to the current output.
output_name(Name) :-
    current_output(Out),
    (   diversion(Known, Out)
    ->  Name = Known
    ;   stream_property(Out, alias(user_output))
    ->  Name = user
    ;   Name = Out
    ).

%!  divert_output(+Name, +Mode:oneof([write, append])) is det.
%   Output goes to Name from now on. A file that is not open is opened in Mode.
divert_output(Name, _), Name == user =>
    set_output(user_output).
divert_output(Stream, _), is_stream(Stream) =>
    set_output(Stream).
divert_output(Name, _), ground(Name), diversion(Name, Out), is_stream(Out) =>
    set_output(Out).
divert_output(Name, Mode) =>
    open_bytes(Name, Mode, Out, []),
    assertz(diversion(Name, Out)),
    set_output(Out).

%!  end_diversion is det.
%   Closes the file that output goes to, and returns to the goal's text.
end_diversion :-
    current_output(Out),
    set_output(user_output),
    (   retract(opened(Out))
    ->  retractall(diversion(_, Out)),
        close(Out)
    ;   true
    ).

%!  open_bytes(+Name:atom, +Mode:atom, -Stream:stream, +Options:list) is det.
%   As open/4, with one character for each byte. close_streams/0 closes it.
open_bytes(Name, Mode, Stream, Options) :-
    file_name(Name, File),
    open(File, Mode, Stream, [encoding(octet), bom(false), eof_action(eof_code)|Options]),
    assertz(opened(Stream)).

%!  unlink(+Name:atom) is det.
%   Deletes the file Name, if there is one.
unlink(Name) :-
    file_name(Name, File),
    catch(delete_file(File), error(existence_error(_, _), _), true).

%!  file_exists(+Name:atom) is semidet.
file_exists(Name) :-
    file_name(Name, File),
    access_file(File, exist).

%!  move_file(+Old:atom, +New:atom) is det.
move_file(Old, New) :-
    file_name(Old, OldFile),
    file_name(New, NewFile),
    rename_file(OldFile, NewFile).

% A name from the source is bytes; SWI-Prolog wants characters, and encodes them again.
file_name(Name, File) :-
    nil_as_atom(Name, Atom),
    atom_codes(Atom, Bytes),
    string_bytes(File, Bytes, utf8).

%!  flush_streams is det.
%   What a goal wrote to a file that it left open is there for the next goal.
flush_streams :-
    set_output(user_output),
    forall(( opened(Out), is_stream(Out), stream_property(Out, output) ),
           flush_output(Out)).

%!  close_streams is det.
%   Closes the files that the goals of a call left open.
close_streams :-
    retractall(diversion(_, _)),
    forall(( retract(opened(Stream)), is_stream(Stream) ),
           close(Stream)).
