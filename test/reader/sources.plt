:- use_module(library(plunit)).
:- use_module(reading).

facts_with(Option, Extension, Other, Main, File, Facts) :-
    with_file(Other, Extension, File, text_facts(Main, [Option, File], Facts)).

callees(Code, Callees) :-
    findall(Callee, code_operation(Code, call(Callee, _)), Callees).

:- begin_tests(sources).

test(a_c_file_with_tables_and_variables, Callees-Sorted == []-[own-hidden(other_file), shared-here('::shared'), steps-table]) :-
    facts_with('--with', c,
               'static const int steps[] = {1, 2}; static int own; int shared; int g(int new) { return steps[new] + own + shared; }',
               ['extern "C" { int g(int); extern int shared; } void f(int a) { gpupp_probe("p", [&] { a = g(a); }); }'], File, Facts),
    memberchk(file(File), Facts),
    memberchk(instance(p, _, _, [Code]), Facts),
    callees(Code, Callees),
    arg(2, Code, Globals),
    findall(Name-Kind, ( member(variable(_, Name, _, Kind), Globals) ; member(table(_, Name, _, _, _), Globals), Kind = (table) ), Pairs),
    msort(Pairs, Sorted).

test(a_class_that_calls_back, Callees-Remark == [external('n::absent', returns)]-pragma('omp atomic')) :-
    Header = 'struct S { int m; S(int); int get(); }; int back(int); namespace n { template <class T> T absent(T); }\n',
    atom_concat(Header, 'S::S(int a) : m(back(a)) {} int S::get() {\n#pragma omp atomic\nm++; return n::absent(m); } void unused() { missing(); }', Other),
    facts_with('--with', cpp, Other, [Header, 'int back(int a) { return a + 1; } void f(int a) { gpupp_probe("p", [&] { a = S(a).get(); }); }'],
               _, Facts),
    memberchk(instance(p, _, _, [Code]), Facts),
    callees(Code, Callees),
    arg(4, Code, [remark(Remark, _)]).

test(statics_of_one_name_stay_apart, Accesses == [here('::count'), hidden(other_file)]) :-
    facts_with('--with', cpp, 'static int count; int g() { return count; }',
               ['static int count; int g(); void f() { gpupp_probe("p", [&] { return count + g(); }); }'], _, Facts),
    memberchk(instance(p, _, _, [code(_, Globals, _, _, _)]), Facts),
    findall(Access, member(variable(_, count, _, Access), Globals), Accesses).

test(an_error_in_a_needed_function, Place == at(File, 1, 18)) :-
    facts_with('--with', cpp, 'int g() { return missing; }', ['int g(); void f() { gpupp_probe("p", [&] { return g(); }); }'], File, Facts),
    memberchk(error(Place, _, _), Facts).

test(a_library_is_system_code, Callees-Origin == []-system) :-
    facts_with('--library', c, 'int rand_r(unsigned* seed) { return ++*seed; }',
               ['#include <stdlib.h>', 'void f(unsigned s) { gpupp_probe("p", [&] { return rand_r(&s); }); }'], File, Facts),
    \+ memberchk(file(File), Facts),
    memberchk(instance(p, _, _, [Code]), Facts),
    callees(Code, Callees),
    arg(3, Code, Positions),
    once(arg(_, Positions, at(File, _, _, rand_r, _, Origin))).

:- end_tests(sources).
