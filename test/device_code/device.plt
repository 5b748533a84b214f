:- use_module(library(apply), [maplist/3]).
:- use_module(library(lists), [member/2, nth0/3, nth0/4]).
:- use_module(library(gpupp)).
:- use_module('../../preproc/rules/c/parser').
:- use_module('../../preproc/rules/device/device').

% Every loop here has these parameters, and stands in a template over T.
loop_parameter("int i").
loop_parameter("float a[9]").
loop_parameter("float b[9]").
loop_parameter("T t").

translation(Common, Text, Device) :-
    text_span(Common, CommonSpan),
    common_unit([block(common, CommonSpan)], Unit),
    text_span(Text, Span),
    loop_body(Unit, device, Span, [type('T')], Body),
    findall(Parameter, ( loop_parameter(Written), parameter(Written, Parameter) ), Parameters),
    translate_loop(Unit, Parameters, Body, [types(['T'])], Device).

parameter(Text, parameter(Name, Shape, Type, At)) :-
    text_span(Text, Span),
    source_tokens(Span, Tokens),
    parse_parameter(Tokens, [], variable(Name, Written, _, _, At)),
    ( Written = array(Type, _) -> Shape = array ; Shape = value, Type = Written ).

part(Common, Text, Key, Value) :-
    translation(Common, Text, Device),
    get_dict(Key, Device, Value).

occurrences(Text, Part, Count) :-
    findall(Before, sub_string(Text, Before, _, _, Part), Places),
    length(Places, Count).

:- begin_tests(effects).

% Those of i, a and b.
effects_case("", "a[i] = b[i];", [[read], [write], [read]]).
effects_case("", "{ float* p = a + 1; float& x = p[2]; x++; }", [[], [read, write], []]).
effects_case("void put(float* to, const float* from) { *to = *from; }", "put(b, a);", [[], [read], [write]]).
effects_case("float* at(float* p) { return p + 1; }", "*at(a) = *at(b);", [[], [write], [read]]).
effects_case("void set(const float* p) { *(float*)p = 1; }", "set(a);", [[], [write], []]).
effects_case("void next(int& n) { n = 1; }", "next(i);", [[write], [], []]).
effects_case("", "{ const float* p = i ? a : b; a[0] = *p; }", [[read], [read, write], [read]]).
effects_case("", "{ float *p = a, *q = b; std::swap(p, q); *p = 1; }", [[], [write], [write]]).
effects_case("struct V { float* p; };", "{ V v{a}, w{b}; v.p[0] = w.p[0]; }", [[], [write], [read]]).
effects_case("", "gpupp::atomic_add(a[0], sizeof(b[0]++));", [[], [atomic], []]).
effects_case("", "{ float x[2], *p = x; p = a; *p = *b; }", [[], [write], [read]]).
effects_case("int& pick(int& p, int& q) { return p ? p : q; }", "{ int k = 0; pick(k, i)++; pick(k, *(int*)b) = 1; }",
             [[read, write], [], [read, write]]).
effects_case("", "i = a == b;", [[write], [read], [read]]).
effects_case("", "for (float* p = a; p != a + 2; ++p) *p = 0;", [[], [write], []]).
effects_case("", "std::modf(1.5f, &b[0]);", [[], [], [write]]).

test(effects, [forall(effects_case(Common, Body, Expected)), true(Effects == Expected)]) :-
    part(Common, Body, parameters, [I, A, B, _]),
    maplist(arg(3), [I, A, B], Effects).

:- end_tests(effects).

:- begin_tests(marks).

marks(Common, Body, Marks) :-
    part(Common, Body, marks, All),
    findall(IsLoop-Text, member(mark(_, IsLoop, _, Text), All), Marks).

test(arms_and_loops, Marks == [false-"if (i < 2)", false-"else of if (i < 2)", true-"while (i)", false-"case 2", false-"default"]) :-
    marks("", "{ if (i < 2) i++; else i--; while (i) i--; switch (i) { case 1: case 2: i++; default: i--; } }", Marks).

test(short_fixed_loops_have_none, Marks == [true-"for (...; k < i; k++)", true-"for (...; k < 400; k++)"]) :-
    marks("enum { N = 3 };",
          "{ for (int r = 0; r < N; r++) for (int c = r + 1; c <= N - 1; ++c) a[0] += c;
             for (int k = 0; k < i; k++) a[0]++;
             for (int k = 0; k < 400; k++) a[0]++; }", Marks).

test(traced_function_through_a_plain_one, Marks == [true-"while (n > 1)"]) :-
    marks("$ int f(int n) { while (n > 1) n /= 2; return n; } int g(int n) { if (n) n++; return 1 + f(n); }",
          "a[0] = 2 * g(i);", Marks).

test(copies_share_their_marks, Marks-Copies == [false-"if (*p)"]-2) :-
    Common = "$ void f(float* p) { if (*p) *p = 0; }",
    Body = "{ float x = 1; f(&x); f(a); f(&x); }",
    marks(Common, Body, Marks),
    part(Common, Body, declarations, Text),
    occurrences(Text, "void f_", Copies).

test(only_heavy_operands_count, Marks == [false-"i ?"]) :-
    marks("", "a[0] = i ? expf(a[0]) : a[1];", Marks).

test(heavy_rest_after_an_early_exit, Marks == [false-"if (i)", false-"after if (i)"]) :-
    marks("", "{ if (i) continue; a[0] = expf(a[0]); }", Marks).

test(plain_function_weighs_at_its_call, Sorted == [Add, Divide, Heavy]) :-
    part("float f(float x) { return sinf(x); }", "if (i == 1) a[0] += 1; else if (i == 2) a[0] /= b[0]; else a[0] = f(1);",
         marks, [mark(Add, _, _, _), mark(Divide, _, _, _), mark(Heavy, _, _, _)]),
    sort([Heavy, Divide, Add], Sorted).

:- end_tests(marks).

:- begin_tests(text).

test(float_loop_is_plain, Declarations-Body ==
     ""-"#line 1 \"<text>\"\n{ gpupp_write(1, a_[i_]) = exp(gpupp_read(2, b_[i_])) * 2 + (float)0.5; }\n") :-
    translation("double unused(double x) { return x; }", "a[i] = std::exp(b[i]) * 2 + float(0.5);", Device),
    get_dict(declarations, Device, Declarations),
    get_dict(body, Device, Body).

test(double_literal_needs_double, Count == 1) :-
    part("", "a[i] *= 0.1;", declarations, Text),
    occurrences(Text, " double ", Count).

test(plain_math_asks_the_host, Types = [type(_, 'decltype(exp(::std::declval<float>()))')]) :-
    part("", "a[i] = exp(a[i]);", types, Types).

test(constant_from_a_call_comes_from_the_host, Constants = [constant(_, '::n::root')]) :-
    part("namespace n { const float root = std::sqrt(2.0f); }", "a[i] = n::root;", constants, Constants).

test(mistake_is_left_to_the_compiler, Checks ==
     "#line 1 \"<text>\"\n       static_assert(false, \"gpupp: no function 'f' takes these arguments\");\n") :-
    part("int f(int);", "a[i] = f(1, 2);", checks, Checks).

:- end_tests(text).

:- begin_tests(refusals).

refusal("", "a[i] = n;", "'n' is neither a parameter of the gpu loop nor declared in a common block").
refusal("", "a[i] = size;", "'size' is neither a parameter of the gpu loop nor declared in a common block").
refusal("", "a[i] = g(1);", "'g' is neither a parameter of the gpu loop nor declared in a common block").
refusal("", "{ Other x; }", "'Other' is neither a parameter of the gpu loop nor declared in a common block").
refusal("", "a[i] = this->n;", "'this' is neither a parameter nor common").
refusal("", "{ std::vector<int> v; }", "'std::vector<int>' cannot be used on the device").
refusal("int f(int); int g(int n) { return f(n); } int f(int n) { return g(n); }", "f(1);",
        "'f' is recursive, and the device has no recursion").
refusal("template <int N> int f() { return f<N + 1>(); }", "f<0>();", "calls on the device nest more than 200 deep").
refusal("int f(int);", "f(1);", "no common block has the body of 'f'").
refusal("void f() { throw 1; }", "f();", "'throw' cannot run on the device").
refusal("void f() { int* p = new int; }", "f();", "'new' cannot run on the device").
refusal("float dt = 1;", "a[i] = dt;", "'dt' is a variable that the host can change, so the device cannot see it").
refusal("int f() { static int n = 0; return n++; }", "f();", "'n' outlives the call, and the device has no such variables").
refusal("int f(int k) { static const int n = k; return n; }", "f(i);",
        "'n' outlives the call, and the device has no such variables").
refusal("struct S { union { int n; float f; }; };", "{ S s; }", "an anonymous struct or union cannot run on the device").
refusal("", "{ float x[i]; }", "the size of an array on the device must be a constant").
refusal("", "i = sizeof a;", "the size of the array parameter 'a' is not known on the device").
refusal("", "i = (long)a;", "an address as a number means something else on the device").
refusal("", "a[i] = 1.0L;", "the device has no 'long double'").
refusal("struct S { int bits : 3; };", "{ S s; }", "a bit-field cannot be used on the device").
refusal("struct S { char c; int n; } __attribute__((packed));", "{ S s; }",
        "the attribute 'packed' gives a layout that the device does not share").
refusal("struct S { S* next; };", "{ S s; }", "a declaration that refers to itself cannot be used on the device").
refusal("struct S { ~S() {} };", "{ S s; }", "a class with a destructor cannot be used on the device").
refusal("struct B {}; struct S : B {};", "{ S s; }", "a class with a base class cannot run on the device").
refusal("template <class U> int f(U) { return 1; } template <> int f(int) { return 2; }", "f(1);",
        "a specialised template cannot run on the device").
refusal("int f(int&) { return 1; } int f(const int&) { return 2; }", "f(i);",
        "gpupp cannot tell which overload of 'f' this call means").
refusal("struct S { int n; };", "{ S s[2]; std::sort(s, s + 2); }", "the device's 'sort' cannot take these arguments").
refusal("", "i = std::rand();", "'std::rand' cannot be used on the device").
refusal("int one() { return 1; }", "{ int (*f)() = one; }", "the device has no pointers to functions").
refusal("const double big[9000] = {1};", "a[i] = big[i];",
        "the constant tables of this loop take 72000 bytes, and a device has room for 65536").
refusal("", "printf(\"%*d\", 2, i);", "the device's printf cannot do this").

test(refused, [forall(refusal(Common, Body, Expected)), true(Message-WaysOut == Expected-1)]) :-
    catch(translation(Common, Body, _), source_error(_, Message, Notes), true),
    length(Notes, WaysOut).

:- end_tests(refusals).

:- begin_tests(mutations).

sample_common("enum class E : short { x = 2 , y } ; struct V { float x = 1 , * p ; V ( float k ) : x ( k ) { }
    V operator + ( const V & o ) const { return { x + o . x } ; } } ; union U { int n ; float f ; } ;
    namespace n { constexpr int k = 2 ; const float table [ k ] = { 1 , k } ; } typedef struct { char c [ 2 ] ; } S ;
    template < class X , int N > $ X sum ( const X ( & v ) [ N ] , X s = 0 ) { for ( X x : v ) s += x ; return s ; }
    float & at ( float * p , int k = 1 ) { return k ? p [ k ] : * p ; } double at ( double x ) { return - x ; }").
sample_body("{ V v ( 2 ) ; auto [ x , p ] = v + V { 1 } ; S s = { \"a\" } ; U u { . f = 1.5f } ; T w [ 2 ] = { t } ;
    auto f = [ & ] ( int k ) { return at ( a , k ) ++ ; } ; switch ( ( E ) i ) { case E :: y : i <<= sizeof ( s ) ; }
    if ( i && t > 'c' ) b [ i ] = std :: max ( f ( 1 ) , sum ( n :: table ) ) ; else a [ 0 ] = exp ( at ( sum ( w ) ) ) ;
    while ( int k = u . n -- ) { std :: array < int , 2 > z { k } ; gpupp :: atomic_add ( * a , z [ 1 ] ) ; } }").

% One word is dropped, or replaced by another of the same text.
mutated(Text, Mutant) :-
    split_string(Text, " ", "", Words),
    length(Words, Count),
    Position is random(Count),
    Source is random(Count + Count // 4),
    ( nth0(Source, Words, Word) -> true ; Word = "" ),
    nth0(Position, Words, _, Others),
    nth0(Position, Changed, Word, Others),
    atomic_list_concat(Changed, ' ', Mutant).

outcome(Common, Body, Outcome) :-
    (   catch(( translation(Common, Body, _), Outcome = translated ), Error, true)
    ->  (   var(Error)
        ->  true
        ;   Error = source_error(_, _, _)
        ->  Outcome = refused
        ;   Outcome = fault(Error, Common, Body)
        )
    ;   Outcome = fault(failed, Common, Body)
    ).

test(sample_translates, Marks = [_|_]) :-
    sample_common(Common),
    sample_body(Body),
    part(Common, Body, marks, Marks).

test(every_mutant_is_translated_or_refused, Kinds == [refused, translated]) :-
    set_random(seed(1)),
    sample_common(Common),
    sample_body(Body),
    findall(Outcome,
            ( between(1, 100, _),
              ( mutated(Common, Mutant), outcome(Mutant, Body, Outcome)
              ; mutated(Body, Mutant), outcome(Common, Mutant, Outcome)
              )
            ),
            Outcomes),
    sort(Outcomes, Kinds).

:- end_tests(mutations).
