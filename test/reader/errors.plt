:- use_module(library(plunit)).
:- use_module(reading).

%   The lines of the errors, and the names of the probes that have instances.
outcome(Lines, Flags, ErrorLines-Probes) :-
    text_facts(Lines, Flags, Facts),
    findall(Line, member(error(at('t.cpp', Line, _), _, _), Facts), All),
    sort(All, ErrorLines),
    findall(Name, member(instance(Name, _, _, _), Facts), Probes).

outcome(Lines, Outcome) :-
    outcome(Lines, ['-std=c++17'], Outcome).

advice(Lines, Advice) :-
    text_facts(Lines, [], Facts),
    memberchk(error(_, _, Notes), Facts),
    last(Notes, note(_, Advice)).

:- begin_tests(errors).

test(errors_that_no_probe_reaches, Outcome == []-[p]) :-
    outcome(['Missing global; int unused() { return missing(); }',
             'struct S { int m; int get() { return m; } void print(Missing); void dump() { missing(m); } };',
             'template <class T> void broken(T t) { t.missing(); }',
             'void f(S s) { int n = 0, m = missing(); broken(s); Missing other;', 'gpupp_probe("p", [&] { n = s.get(); }); missing(n); }'], Outcome).

test(each_probe_has_its_own_errors, Outcome == [1, 3]-[q]) :-
    outcome(['int g() { int a = 1 +; return 0; }', 'void f(int a) { gpupp_probe("p", [&] { a = g(); });',
             'gpupp_probe("r", [&] { a = "text"; });', 'gpupp_probe("q", [&] { a++; }); }'], Outcome).

test(an_error_in_an_instance_of_a_reached_template, Outcome == [1]-[]) :-
    outcome(['template <class T> void g(T t) { t.missing(); }', 'void f(int a) { gpupp_probe("p", [&] { g(a); }); }'], Outcome).

test(an_invalid_overload, Outcome == [1]-[]) :-
    outcome(['int g(Missing);', 'int g(long) { return 1; } void f(int a) { gpupp_probe("p", [&] { a = g(a); }); }'], Outcome).

test(an_invalid_field, Outcome == [1]-[]) :-
    outcome(['struct S { Missing m; int a; };', 'int unrelated = missing;', 'void f(S* s) { gpupp_probe("p", [&] { s->a = 1; }); }'], Outcome).

test(a_dropped_base, Outcome == [1]-[]) :-
    outcome(['struct S : Missing { int a; };', 'void f(S s) { gpupp_probe("p", [&] { s.a = 1; }); }'], Outcome).

test(an_invalid_local, Outcome == [1]-[]) :-
    outcome(['void f() { Missing a;', 'gpupp_probe("p", [&] { a.m = 1; });', 'missing(); }'], Outcome).

test(the_initialiser_of_a_capture, Outcome == [1]-[]) :-
    outcome(['void f() { int a = missing();', 'gpupp_probe("p", [&] { a++; });', 'missing(); }'], Outcome).

test(an_invalid_typedef, Outcome == [1]-[]) :-
    outcome(['typedef Missing real;', 'void f(real a) { gpupp_probe("p", [&] { a = 1; }); }'], Outcome).

test(an_invalid_constant, Outcome == [1]-[]) :-
    outcome(['const int table[] = {1, missing};', 'void f(int a) { gpupp_probe("p", [&] { a = table[a]; }); }'], Outcome).

test(a_lost_probe, Outcome == [2]-[]) :-
    outcome(['void f(int a) { int b = (1', 'gpupp_probe("p", [&] { a = 1; }); }'], Outcome).

test(an_unused_template_is_no_lost_probe, Outcome == []-[]) :-
    outcome(['int unrelated = missing;', 'template <class T> struct S { void f(T a) { gpupp_probe("p", [&] { a++; }); } };'], Outcome).

test(the_compilers_openmp_header_is_read, Outcome == []-[p]) :-
    outcome(['#include <omp.h>', 'void f() { gpupp_probe("p", [&] { return omp_alloc(1); }); }'], Outcome).

test(a_missing_header, Advice == 'if the compiler finds it through -I, give gpupp the same -I') :-
    advice(['#include "missing.h"', 'void f() { gpupp_probe("p", [&] {}); }'], Advice).

test(a_missing_macro, Advice == 'if the compiler gets a -D for this, give gpupp the same -D') :-
    advice(['void f(int a) { gpupp_probe("p", [&] { a = SIZE; }); }'], Advice).

test(a_later_standard_is_tried_unless_one_is_named, Outcomes == [[]-[p], [1]-[]]) :-
    Lines = ['consteval int one() { return 1; }', 'void f(int a) { gpupp_probe("p", [&] { a = one(); }); }'],
    findall(Outcome, ( member(Flags, [[], ['-std=c++17']]), outcome(Lines, Flags, Outcome) ), Outcomes).

:- end_tests(errors).
