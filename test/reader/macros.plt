:- use_module(library(plunit)).
:- use_module(library(occurs)).
:- use_module(reading).

macros(Lines, Flags, Macros) :-
    text_facts(Lines, Flags, Facts),
    findall(Name-State, member(macro(p, Name, State), Facts), Macros).

:- begin_tests(macros).

test(those_of_host_code_are_left_out, Macros == ['SCALE'-defined('2')]) :-
    macros(['#ifdef VERBOSE', 'void log();', '#endif', 'void f(int a) { int b = SIZE;',
            'gpupp_probe("p", [&] { a = b * SCALE; }); }'], ['-DSCALE=2', '-DSIZE=9', '-DVERBOSE'], Macros).

test(through_types_constants_and_definitions, Macros == ['DEPTH'-undefined, 'FAST'-undefined, 'PAD'-undefined, 'SINGLE'-defined('1')]) :-
    macros(['#if SINGLE', 'using real = float;', '#endif',
            '#if defined(FAST) && !defined(__GPU__)', '#define DEPTH 1', '#endif', '#ifndef DEPTH', '#define DEPTH 4', '#endif',
            'enum { depth = DEPTH }; struct S { real x[depth];', '#ifdef PAD', 'int pad;', '#endif',
            'void print() {', '#ifdef VERBOSE', '#endif', '} };',
            'void f(S s) { gpupp_probe("p", [&] { s.x[0] = 1; }); }'], ['-DSINGLE'], Macros).

test(assert_depends_on_ndebug, Macros == ['NDEBUG'-undefined]) :-
    macros(['#include <cassert>', 'void f(int a) { gpupp_probe("p", [&] { assert(a); }); }'], [], Macros).

test(the_compilers_own_are_left_out_but_the_standard, Macros == ['__cplusplus'-defined('201703L')]) :-
    macros(['void f(int a) { gpupp_probe("p", [&] {', '#if __GNUC__ && _OPENMP && __cplusplus > 1 && defined(GPUPP_READER)',
            '#endif', '}); }'], ['-std=c++17'], Macros).

test(user_files_see_the_compilers_macros_after_system_headers, Read == Compiled) :-
    Lines = ['#include <omp.h>', '#include <stdio.h>', '#include <stdlib.h>', '#ifdef __clang__', '#define SIGN -', '#else',
             '#define SIGN +', '#endif', '#define VALUE SIGN(__GNUC__ * 1000000 + _OPENMP)'],
    append(Lines, ['void f() { gpupp_probe("p", [&] { return VALUE; }); }'], Probe),
    text_facts(Probe, [], Facts),
    once(sub_term(return([i32-int(i32, Read)]), Facts)),
    append(Lines, ['int main() { printf("%d", VALUE); }'], Program),
    atomic_list_concat(Program, '\n', Text),
    with_file(Text, cpp, File, program_output(['-fopenmp', File], [Line])),
    number_string(Compiled, Line).

:- end_tests(macros).
