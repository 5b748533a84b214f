/** <module> Runs the reader and the compiler for tests. */
:- module(reading,
          [ text_facts/3, file_facts/3, input/2, code_operation/2, output_of/3, program_output/2, with_file/4
          ]).
:- use_module(library(lists)).
:- use_module(library(process)).
:- use_module(library(readutil)).

:- meta_predicate with_file(+, +, -, 0).

%!  input(+Name:atom, -Path:atom) is det.
%   Path is that of Name, taken from the folder inputs.
input(Name, Path) :-
    module_property(reading, file(Self)),
    file_directory_name(Self, Folder),
    atomic_list_concat([Folder, inputs, Name], /, Path).

%!  with_file(+Text:text, +Extension:atom, -File:atom, :Goal) is semidet.
with_file(Text, Extension, File, Goal) :-
    tmp_file_stream(File, Stream, [extension(Extension), encoding(octet)]),
    call_cleanup(write(Stream, Text), close(Stream)),
    call_cleanup(once(Goal), delete_file(File)).

%!  output_of(+Program:atom, +Arguments:list, -Output:string) is det.
%   Throws unless Program succeeds.
output_of(Program, Arguments, Output) :-
    process_create(path(env), [Program|Arguments], [stdout(pipe(Stream)), process(Process)]),
    call_cleanup(read_string(Stream, _, Output), close(Stream)),
    process_wait(Process, Status),
    must_be(oneof([exit(0)]), Status).

%!  program_output(+CompilerArguments:list, -Lines:list(string)) is det.
program_output(Arguments, Lines) :-
    getenv('CXX', Compiler),
    tmp_file(program, Program),
    append(Arguments, ['-w', '-o', Program], All),
    output_of(Compiler, All, _),
    call_cleanup(output_of(Program, [], Output), delete_file(Program)),
    string_lines(Output, Lines).

%!  file_facts(+File:atom, +Flags:list, -Facts:list) is det.
file_facts(File, Flags, Facts) :-
    getenv('GPUPP', Translator),
    getenv('CXX', Compiler),
    file_directory_name(Translator, Root),
    atom_concat(Root, '/libexec/gpupp/gpupp-reader', Reader),
    append(['--compiler', Compiler|Flags], [File], Arguments),
    output_of(Reader, Arguments, Output),
    setup_call_cleanup(open_string(Output, Stream), read_terms(Stream, Facts), close(Stream)).

read_terms(Stream, Terms) :-
    read_term(Stream, Term, []),
    (   Term == end_of_file
    ->  Terms = []
    ;   Terms = [Term|Rest],
        read_terms(Stream, Rest)
    ).

%!  text_facts(+Lines:list(text), +Flags:list, -Facts:list) is det.
text_facts(Lines, Flags, Facts) :-
    atomic_list_concat(['#line 1 "t.cpp"'|Lines], '\n', Text),
    with_file(Text, cpp, File, file_facts(File, Flags, Facts)).

%!  code_operation(+Code, ?Operation) is nondet.
code_operation(code(Functions, _, _, _, _), Operation) :-
    member(function(_, _, _, Blocks, _), Functions),
    member(block(_, _, _, _, Instructions, _), Blocks),
    member(i(_, _, Operation, _), Instructions).
