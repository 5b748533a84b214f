:- use_module(library(plunit)).
:- use_module(library(occurs)).
:- use_module(reading).

%   The code of the one lambda of the one probe.
code(Lines, Code) :-
    text_facts(Lines, [], Facts),
    memberchk(instance(_, _, _, [Code]), Facts).

operation_names(Lines, Names) :-
    code(Lines, Code),
    findall(Name, ( code_operation(Code, Operation), functor(Operation, Name, _) ), Names).

refusals(Lines, Texts) :-
    code(Lines, Code),
    findall(Text, sub_term(unsupported(Text), Code), All),
    sort(All, Texts).

remarks(Lines, Remarks) :-
    code(Lines, code(_, _, _, All, _)),
    findall(Line-What, member(remark(What, at('t.cpp', Line, _)), All), Unsorted),
    sort(Unsorted, Remarks).

captures(Lines, Captures) :-
    text_facts(Lines, [], Facts),
    memberchk(instance(_, _, All, _), Facts),
    findall(Name-Spelling-Traits,
            ( member(capture(Name, Type, Traits), All), memberchk(type(Type, Spelling, _, _), Facts) ),
            Captures).

:- begin_tests(facts).

test(a_loop_stays_as_written, Blocks-Loop == Expected-loop(2, 0, 3, 8, 4, at('t.cpp', 3, 1, 'operator()', 0, user))) :-
    code(['void f(int* a) { gpupp_probe("p", [&] {', '#pragma GCC unroll 4',
          'for (long i = 0; i < 8; i++) a[i] = 1; }); }'],
         code([function(_, [], [], All, [loop(Header, Parent, Latch, Trips, Unroll, Position)])], [], Positions, [], 6)),
    arg(Position, Positions, Place),
    Loop = loop(Header, Parent, Latch, Trips, Unroll, Place),
    findall(block(Id, Up, Down, In, Operations),
            ( member(block(Id, Up, Down, In, Instructions, _), All),
              findall(Operation, member(i(_, _, Operation, _), Instructions), Operations) ),
            Blocks),
    Expected = [ block(1, 0, 2, 0, []),
                 block(2, 1, 4, 2, [phi([1-int(i64, 0), 3-6]), compare(slt, i64, 1, int(i64, 8))]),
                 block(3, 2, 2, 2, [load(capture(1), 8), element(3, 1, 4), store(i32, int(i32, 1), 4, 4),
                                    binary(add, 1, int(i64, 1), nsw)]),
                 block(4, 2, 0, 0, []) ].

test(a_continue_makes_no_second_loop, Count == 1) :-
    code(['int g(); void f() { gpupp_probe("p", [&] { int s = 0; while (g()) { if (g()) continue; s += g(); } return s; }); }'],
         code([function(_, _, _, _, Loops)], _, _, _, _)),
    length(Loops, Count).

test(a_path_that_cannot_return_is_no_rival_of_a_post_dominator, Dominators == [0, 0, Last]) :-
    code(['[[noreturn]] void fail(); void f(int a) { gpupp_probe("p", [&] { if (a) fail(); a = 1; }); }'],
         code([function(_, _, _, Blocks, _)], _, _, _, _)),
    memberchk(block(Last, _, _, _, _, return(_)), Blocks),
    findall(Down, member(block(_, _, Down, _, _, _), Blocks), Unsorted),
    msort(Unsorted, Dominators).

test(a_minimum_through_references_is_a_select, Names == [load, load, compare, select, store]) :-
    operation_names(['#include <algorithm>', 'void f(int best, int x) { gpupp_probe("p", [&] { best = std::min(best, x); }); }'], Names).

test(captures_may_be_one_object, Names == [store, store, load]) :-
    operation_names(['void f(int& a, int& b) { gpupp_probe("p", [&] { a = 1; b = 2; return a; }); }'], Names).

test(a_small_struct_is_unpacked, Names == [load, load, binary]) :-
    operation_names(['struct P { int a, b; }; P make(int a, int b) { return {a, b}; } int cut(P p) { return p.a - p.b; }',
                     'void f(int a, int b) { gpupp_probe("p", [&] { return cut(make(a, b)); }); }'], Names).

test(a_large_callee_with_many_calls_stays, Count == 2) :-
    code(['#define TEN(x) x x x x x x x x x x', 'int big(int a) { TEN(TEN(a = a * a + 1;)) return a; }',
          'void f(int a) { gpupp_probe("p", [&] { TEN(TEN(a = big(a);)) }); }'], code(Functions, _, _, _, _)),
    length(Functions, Count).

test(positions_lead_through_inlined_calls, Chain == [inner-1, 'operator()'-2]) :-
    code(['template <class T> void inner(T& a) { a = 1; }', 'void f(int a) { gpupp_probe("p", [&] { inner(a); }); }'], Code),
    Code = code([function(_, _, _, [block(_, _, _, _, [i(_, _, _, Position)], _)], _)], _, Positions, _, _),
    arg(Position, Positions, at('t.cpp', Line, _, Name, Caller, user)),
    arg(Caller, Positions, at('t.cpp', CallerLine, _, CallerName, 0, user)),
    Chain = [Name-Line, CallerName-CallerLine].

test(traits_of_captures, Captures == [ used-int-[unshared], own-int-[confined], r-double-[reference, const],
                                       this-'S'-[members([m])], k-'int[2]'-[const, constant, confined] ]) :-
    captures(['struct S { int m; void f(const double& r) { int used = 0, own; constexpr int k[2] = {1, 2};',
              'gpupp_probe("p", [&] { used = own = r; }, [&] { return &k[m]; }); m = used; } };'], Captures).

test(this_that_is_passed_on_lists_no_members, Captures == [this-'S'-[const]]) :-
    captures(['struct S { int m; int g() const; void f() const { gpupp_probe("p", [&] { return m + g(); }); } };'], Captures).

test(layout_of_a_class, Fields-Traits == [vptr-0-8, base-8-4, a-12-2, z-16-8, u-24-8]-[]) :-
    text_facts(['struct B { int b; }; namespace n { inline namespace v { template <class T, int N>',
                'struct D : B { virtual void g(); int a : 3, c : 9; _Complex float z; T* u; }; } }',
                'void f(n::D<char, -2> d) { gpupp_probe("p", [&] { return d.b; }); }'], [], Facts),
    memberchk(type(_, _, 32, record('n::D', [type(Char), -2], All, Traits)), Facts),
    memberchk(type(Char, char, 1, int(_)), Facts),
    findall(Name-Offset-Size, ( member(field(Name, Offset, Type), All), memberchk(type(Type, _, Size, _), Facts) ), Fields).

test(access_to_variables, Sorted == [ 'C::open'-here('::C<int>::open'), 'C::shut'-linked, calls-hidden(local_static),
                                      late-at_end('::late'), mine-here(mine), 'n::early'-here('::n::early'),
                                      omp-here('::omp'), own-here('::own'), r-here('::r') ]) :-
    code(['namespace n { namespace { int early; } } thread_local int own; int omp; extern int& r;',
          '#pragma omp threadprivate(omp)',
          'template <class T> class C { static inline T shut; public: static inline T open; static T get() { return shut; } };',
          'int g(); void f() { static int mine; gpupp_probe("p", [&] {',
          'return n::early + own + omp + r + mine + C<int>::open + C<int>::get() + g(); }); }',
          'int late; int g() { static int calls; return late + calls++; }'], code(_, Globals, _, _, _)),
    findall(Name-Access, member(variable(_, Name, _, Access), Globals), Pairs),
    msort(Pairs, Sorted).

test(a_global_reference_is_what_it_refers_to, Operations == [load(global(r), 4)]) :-
    code(['extern int& r; void f() { gpupp_probe("p", [&] { return r; }); }'], Code),
    findall(Operation, code_operation(Code, Operation), Operations).

test(constants_are_tables, Globals == [table(Names, names, 8, [0, 0, 0, 0, 0, 0, 0, 0], [relocation(0, global(Codes), 2)]),
                                       table(Codes, codes, 2, [1, 0, 2, 1], []),
                                       constant(variable(Names, names, Type, here(names))),
                                       constant(variable(Codes, codes, Other, here(codes)))]) :-
    code(['struct S { void f(int i) { static const short codes[] = {1, 258}; static const short* const names[] = {codes + 1};',
          'gpupp_probe("p", [&] { return &names[i]; }); undeclared(); } };'], code(_, Globals, _, _, _)),
    Globals = [table(Names, _, _, _, _), table(Codes, _, _, _, _), constant(variable(_, _, Type, _)), constant(variable(_, _, Other, _))].

test(a_static_that_keeps_its_first_argument_stays_static, Names == [first]) :-
    code(['int g(int a) { static const int first = a; return first; } void f(int a) { gpupp_probe("p", [&] { return g(a); }); }'],
         code(_, Globals, _, _, _)),
    findall(Name, member(variable(_, Name, _, hidden(local_static)), Globals), Names).

test(what_facts_do_not_have, Texts == ['an array of varying size', catch, 'inline assembly', 'long double', 'variable arguments']) :-
    refusals(['void risky(); int sum(int n, ...) { __builtin_va_list v; __builtin_va_start(v, n); return __builtin_va_arg(v, int); }',
              'void f(int n, long double x) { gpupp_probe("p", [&] { int a[n]; a[n / 2] = sum(1, 2); asm("nop"); x *= a[1];',
              'try { risky(); } catch (...) { n = 0; } }); }'], Texts).

test(handlers_that_cannot_change_a_result, Texts == []) :-
    refusals(['void risky(); int safe(int a) { return a + 1; } void strict() noexcept { risky(); }',
              'void f(int n) { gpupp_probe("p", [&] { try { n = safe(n); } catch (...) { n = 0; }',
              'try { risky(); } catch (...) { throw; } strict(); asm("# comment"); }); }'], Texts).

test(remarks, Remarks == [ 2-pragma('omp atomic update'), 4-jump(break), 4-named(g), 5-unordered(s), 6-unordered(s), 7-unordered(s),
                           8-jump(return), 8-pragma('omp barrier') ]) :-
    remarks(['int g, h; int peek(int& s) { return s + h; } int two(int, int); int next(int& s) {',
             '#pragma omp atomic \\\r\n update // why',
             's++; return s; } void f(int s) { gpupp_probe("p", [&] { for (;;) { switch (h) { case 1: break; } if (g) break;',
             's = s + next(s); s = s + peek(s); s = next(s) - next(s);', 's = -next(s) + next(s);', 'two(s++, s); }',
             '_Pragma("omp barrier") [] { return; }(); return; }); }', '#pragma omp flush'], Remarks).

test(a_probe_within_a_probe, Remarks == [2-probe]) :-
    remarks(['void g(); void f() { gpupp_probe("p", [&] { g(); }); }', 'void g() { gpupp_probe("q", [&] {}); }'], Remarks).

test(a_template_without_instances_has_only_its_probe, Kinds == [file, probe]) :-
    text_facts(['template <class T> void f(T a) { gpupp_probe("p", [&] { a++; }); }'], [], Facts),
    findall(Kind, ( member(Fact, Facts), functor(Fact, Kind, _) ), Kinds).

test(byte_order_mark_and_crlf, Line == 2) :-
    with_file('\xEF\\xBB\\xBF\int a;\r\nvoid f() { gpupp_probe("p", [&] { a = 1; }); }\r\n', cpp, File, file_facts(File, [], Facts)),
    memberchk(instance(p, none, [], [code(_, _, Positions, _, _)]), Facts),
    arg(1, Positions, at(_, Line, _, _, _, _)).

:- end_tests(facts).
