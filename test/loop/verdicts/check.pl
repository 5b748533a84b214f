:- module(check, []).
:- use_module(library(apply)).
:- use_module(library(filesex)).
:- use_module(library(lists)).
:- use_module(library(main)).
:- use_module(library(process)).
:- use_module(library(readutil)).

/** <module> Holds many loops to their verdicts, with one program

    swipl check.pl FILE.cases FOLDER

FILE is C++, in which each line `VERDICT => STATEMENTS` becomes a function with the variables of data.h.

| verdict | what must hold |
|---|---|
| accepted WORD... | it translates, and its procedure has each WORD, but no !WORD |
| same WORD... | that, and it gives its twin's answer on the host and on the device |
| throws TEXT | on each of them it gives that answer, or throws and says TEXT |
| refused TEXT | translation fails and says TEXT |

A _case_ is case(Line, Verdict, Text, Statements).
*/

:- initialization(main, main).

main([File, Folder]) :-
    read_file_to_string(File, Text, []),
    split_string(Text, "\n", "", Lines),
    findall(Case, case(Lines, Case), Cases),
    Cases \== [],
    file_directory_name(File, Headers),
    make_directory_path(Folder),
    working_directory(_, Folder),
    findall(Line-Fault, fault(Headers-Lines, Cases, Line, Fault), Faults),
    forall(member(Line-Fault, Faults), format(user_error, "~w:~w: ~w~n", [File, Line, Fault])),
    ( Faults == [] -> true ; halt(1) ).

case(Lines, case(Number, Verdict, Text, Statements)) :-
    nth1(Number, Lines, Line),
    member(Verdict, [accepted, same, throws, refused]),
    string_concat(Verdict, Rest, Line),
    once(sub_string(Rest, Before, _, After, " => ")),
    sub_string(Rest, 0, Before, _, Padded),
    split_string(Padded, "", " ", [Text]),
    sub_string(Rest, _, After, 0, Statements).

has_verdict(Verdicts, case(_, Verdict, _, _)) :-
    memberchk(Verdict, Verdicts).

fault(File, Cases, Line, Fault) :-
    partition(has_verdict([refused]), Cases, Refused, Accepted),
    include(has_verdict([same, throws]), Cases, Run),
    (   Refused \== [], refusal_fault(File, Cases, Refused, Line, Fault)
    ;   Accepted \== [], word_fault(File, Cases, Accepted, Line, Fault)
    ;   Run \== [], answer_fault(File, Cases, Run, Line, Fault)
    ).

refusal_fault(File, Cases, Chosen, Line, Fault) :-
    write_program(File, Cases, Chosen),
    shell_output("! \"$GPUPP\" -std=c++20 -I\"$1\" cases.cpp 2>&1", File, Report),
    sections(says(" error: "), Report, Errors),
    member(case(Line, _, Text, _), Chosen),
    format(string(Place), "cases.cpp:~w:", [Line]),
    include(says(Place), Errors, Own),
    \+ ( member(Error, Own), says(Text, Error) ),
    format(string(Fault), "expected a refusal with '~w', but got ~q", [Text, Own]).

says(Part, Text) :-
    sub_string(Text, _, _, _, Part).

starts_with(Start, Text) :-
    string_concat(Start, _, Text).

% Each of Sections runs from a line for which IsFirst holds to the next such.
sections(IsFirst, Text, Sections) :-
    split_string(Text, "\n", "", Lines),
    reverse(Lines, Backwards),
    foldl(with_line(IsFirst), Backwards, []-[], _-Sections).

with_line(IsFirst, Line, Below-Sections, State) :-
    (   call(IsFirst, Line)
    ->  atomic_list_concat([Line|Below], '\n', Section),
        State = []-[Section|Sections]
    ;   State = [Line|Below]-Sections
    ).

word_fault(File, Cases, Chosen, Line, Fault) :-
    write_program(File, Cases, Chosen),
    shell_output("\"$GPUPP\" -std=c++20 -I\"$1\" --stop-after=meta cases.cpp", File, Meta),
    sections(starts_with("void case_"), Meta, Functions),
    member(case(Line, Verdict, Text, _), Chosen),
    Verdict \== throws,
    format(string(Start), "void case_~w(", [Line]),
    include(starts_with(Start), Functions, Found),
    atomic_list_concat(Found, Function),
    split_string(Text, " ", "", Words),
    member(Word, Words),
    ( string_concat("!", Absent, Word) -> has_word(Function, Absent) ; Word \== "", \+ has_word(Function, Word) ),
    format(string(Fault), "expected ~w", [Word]).

has_word(Function, Word) :-
    string_concat(" ", Word, Spaced),
    says(Spaced, Function).

answer_fault(File, Cases, Chosen, Line, Fault) :-
    write_program(File, Cases, Chosen),
    forall(member(Name-Flag, [twin-'--serial', program-'']),
           ( format(string(Command),
                    "mkdir -p ~w && bash \"$1/../../driver/build-program.sh\" ~w cases.cpp \c
                     --translate -std=c++20 -I\"$1\" ~w --compile -std=c++20 -I\"$1\"", [Name, Name, Flag]),
             shell_output(Command, File, _)
           )),
    answers("twin/program", File, Expected),
    member(Device, [host, opencl]),
    format(string(Run), "GPUPP_DEVICE=~w program/program", [Device]),
    answers(Run, File, Answers),
    nth1(Index, Chosen, case(Line, Verdict, Text, _)),
    maplist(nth1(Index), [Expected, Answers], [Right, Answer]),
    Answer \== Right,
    \+ ( Verdict == throws, says(" throws ", Answer), says(Text, Answer) ),
    format(string(Fault), "on ~w:~w~n    the twin:~w", [Device, Answer, Right]).

answers(Command, File, Answers) :-
    shell_output(Command, File, Output),
    split_string(Output, "\n", "", Answers).

% Each case stays on its line.
write_program(_-Lines, Cases, Chosen) :-
    setup_call_cleanup(
        open('cases.cpp', write, Out),
        ( forall(nth1(Number, Lines, Line), write_line(Out, Cases, Chosen, Number, Line)),
          format(Out, "int main() {~n", []),
          forall(member(case(Number, _, _, _), Chosen), format(Out, "  run_case(case_~w);~n", [Number])),
          format(Out, "}~n", [])
        ),
        close(Out)).

write_line(Out, Cases, Chosen, Number, Line) :-
    (   memberchk(case(Number, _, _, Statements), Chosen)
    ->  format(Out, "void case_~w() { CASE_DATA { ~w } SHOW_CASE_DATA }~n", [Number, Statements])
    ;   memberchk(case(Number, _, _, _), Cases)
    ->  nl(Out)
    ;   format(Out, "~w~n", [Line])
    ).

% $1 is the folder of the cases. A command that fails ends the test.
shell_output(Command, Headers-_, Output) :-
    process_create(path(bash), ['-c', Command, bash, Headers], [stdout(pipe(Stream)), process(Process)]),
    call_cleanup(read_string(Stream, _, Output), close(Stream)),
    process_wait(Process, Status),
    (   Status == exit(0)
    ->  true
    ;   format(user_error, "~w~n~w ended with ~w~n", [Output, Command, Status]),
        halt(1)
    ).
