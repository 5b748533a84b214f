:- use_module(library(plunit)).
:- use_module(facts_to_cpp).
:- use_module(reading).

closure_line(Facts, Line) :-
    member(instance(Name, _, [capture(_, Closure, _)], _), Facts),
    memberchk(type(Closure, _, _, record(closure, _, Fields, Traits)), Facts),
    (   memberchk(uncertain_layout, Traits)
    ->  Words = [uncertain]
    ;   findall(Field, member(field(Field, _, _), Fields), Words)
    ),
    atomic_list_concat([Name|Words], ' ', Atom),
    atom_string(Atom, Line).

expected_closure_line(Compiled, Line) :-
    (   split_string(Compiled, " ", "", [Name|_]),
        string_concat("unsure", _, Name),
        \+ is_clang
    ->  string_concat(Name, " uncertain", Line)
    ;   Line = Compiled
    ).

is_clang :-
    getenv('CXX', Compiler),
    output_of(Compiler, ['-dM', '-E', '-x', 'c++', '/dev/null'], Macros),
    sub_string(Macros, _, _, _, "__clang__").

write_keys(Facts) :-
    forall(member(probe(Name, Type), Facts),
           ( format("#define ~w_type ~w~nconst char* const ~w_keys[] = {", [Name, Type, Name]),
             forall(member(instance(Name, Key, _, _), Facts), format("\"~w\",", [Key])),
             format("};~nconst int ~w_tags[] = {", [Name]),
             forall(( member(instance(Name, _, _, Codes), Facts), sub_term(return([_-int(_, Tag)]), Codes) ),
                    format("~w,", [Tag])),
             format("};~n") )).

:- begin_tests(against_compiler).

test(facts_compute_what_the_program_does, Read == Compiled) :-
    input('values.cc', File),
    input('.', Folder),
    program_output(['-std=c++20', '-ffp-contract=off', File], Compiled),
    file_facts(File, ['-std=c++20'], Facts),
    facts_program(Facts, Text),
    with_file(Text, cpp, Program, program_output(['-std=c++20', '-ffp-contract=off', '-I', Folder, Program], Read)).

test(closures_are_laid_out_alike_or_uncertain, Read == Expected) :-
    input('closures.cc', File),
    program_output(['-std=c++20', File], Compiled),
    maplist(expected_closure_line, Compiled, Expected),
    file_facts(File, ['-std=c++20'], Facts),
    findall(Line, closure_line(Facts, Line), Read).

test(each_instantiation_finds_its_instance, [condition(\+ is_clang), Count-Wrong == 29-[]]) :-
    input('instances.cc', File),
    input('../../../include', Headers),
    input('../../../runtime/instance.cpp', Runtime),
    file_facts(File, ['-std=c++20', '-isystem', Headers], Facts),
    with_output_to(string(Keys), write_keys(Facts)),
    with_file(Keys, h, Header, program_output(['-std=c++20', '-I', Headers, '-include', Header, File, Runtime], Lines)),
    length(Lines, Count),
    exclude([Line]>>split_string(Line, " ", "", [Tag, Tag]), Lines, Wrong).

:- end_tests(against_compiler).
