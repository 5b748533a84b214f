:- use_module(library(apply), [maplist/3]).
:- use_module(library(gpupp)).
:- use_module('../../preproc/rules/c/literals').
:- use_module('../../preproc/rules/c/parser').
:- use_module('../../preproc/rules/c/preprocess').
:- use_module('../../preproc/rules/c/printer').
:- use_module('../../preproc/rules/c/tree').

side_tokens(View, Text, Tokens) :-
    text_span(Text, Span),
    preprocess(Span, View, Tokens).

preprocessed(View, Text, Result) :-
    side_tokens(View, Text, Tokens),
    maplist(arg(2), Tokens, Words),
    atomic_list_concat(Words, ' ', Result).

% The expression as the parser understood it, with only the parentheses that it needs.
reprinted(Text, Known, Result) :-
    side_tokens(host, Text, Tokens),
    parse_expression(Tokens, Known, Expression),
    node_text(Expression, Result).

statement_of(Text, Statement) :-
    side_tokens(host, Text, Tokens),
    parse_statement(Tokens, [], Statement).

syntax_error(Text, Line:Column-Message) :-
    catch(statement_of(Text, _), source_error(At, Message, _), true),
    source_position(At, _, Line, Column).

parsing_inferences(Depth, Count) :-
    format(string(Text), "x = ~*c a ~*c;", [Depth, 0'(, Depth, 0')]),
    side_tokens(host, Text, Tokens),
    statistics(inferences, Before),
    parse_statement(Tokens, [], _),
    statistics(inferences, After),
    Count is After - Before.

:- begin_tests(preprocess).

expansion("#define N 4\nN + N", '4 + 4').
expansion("#define F (x)\nF", '( x )').
expansion("#define F(x) x * 2\nF(F(1)) F", '1 * 2 * 2 F').
expansion("#define x x + y\n#define y x\nx", 'x + x').
expansion("#define F(x) G\n#define G(x) x\nF(1)(2)", '2').
expansion("#define S(x) #x\nS(a+b  \"c\")", '"a+b \\"c\\""').
expansion("#define N 1\n#define J(a, b) a ## b\nJ(N, 2) J(, N) J(<, <)", 'N2 1 <<').
expansion("#define V(f, ...) g(f, ## __VA_ARGS__)\nV(1) V(1, (2, 3), 4)", 'g ( 1 ) g ( 1 , ( 2 , 3 ) , 4 )').
expansion("#define V(...) 0 __VA_OPT__(+ __VA_ARGS__)\nV() V(1)", '0 0 + 1').
expansion("#define N 1\nN\n#undef N\nN\n#define N 2\nN", '1 N 2').
expansion("\n__LINE__", '2').
expansion("#if 0\n#if 1\na\n#else\nb\n#endif\n#elif 2 > 1 || 1 / 0\nc\n#else\nd\n#endif", c).
expansion("#if defined A || B || 'a' != 97\na\n#endif\nb", b).

test(expands, [forall(expansion(Text, Expected)), true(Result == Expected)]) :-
    preprocessed(host, Text, Result).

test(each_side_has_its_own_macros, Host-Device == '2'-'1') :-
    Text = "#ifndef __GPU__\n#define N 2\n#else\n#define N 1\n#endif\nN",
    preprocessed(host, Text, Host),
    preprocessed(device, Text, Device).

test(conditional_goes_on_in_the_next_span, Tokens = [t(name, b, _, _)]) :-
    text_span("#ifndef __GPU__\n", First),
    text_span("a\n#else\nb\n#endif", Second),
    first_state(device, State0),
    preprocess(First, State0, State, [], _),
    preprocess(Second, State, _, Tokens, _).

test(wrong_argument_count, throws(source_error(_, "the arguments do not fit the macro 'F'", []))) :-
    preprocessed(host, "#define F(a, b) a\nF(1)", _).

:- end_tests(preprocess).

:- begin_tests(literals).

integer_case('2147483647', 2147483647, int).
integer_case('2147483648', 2147483648, long).
integer_case('0x80000000', 2147483648, uint).
integer_case('0b1\'01u', 5, uint).
integer_case('017LL', 15, llong).
integer_case('0xFFFFFFFFFFFFFFFF', 18446744073709551615, ulong).

test(integer, [forall(integer_case(Text, Value, Type)), true(Found == Value-Type)]) :-
    integer_literal(Text, FoundValue, FoundType),
    Found = FoundValue-FoundType.

test(hex_float, Digits-Type == '0x1.fp-3'-float) :-
    floating_literal('0x1.Fp-3F', Digits, Type).

test(user_suffix, fail) :-
    ( integer_literal('12_km', _, _) ; floating_literal('1.5_km', _, _) ).

test(escapes, Bytes == [10, 255, 8, 0'8, 0'"]) :-
    literal_bytes('"\\n\\xff\\0108\\""', Bytes).

test(raw_string, Bytes == `a)"\\`) :-
    literal_bytes('R"x(a)"\\)x"', Bytes).

test(quoting_breaks_trigraphs, Literal == '"\\?\\?/\\001\\377"') :-
    quoted([0'?, 0'?, 0'/, 1, 255], Literal).

:- end_tests(literals).

:- begin_tests(parser).

reading("((a) * (b)) + (c << 1)", [], "a * b + (c << 1)").
reading("a - (b - c) - d", [], "a - (b - c) - d").
reading("a = b ? c : (d = e)", [], "a = b ? c : d = e").
reading("(a) - b", [], "a - b").
reading("(a) - b", [type(a)], "(a)-b").
reading("(a) b", [], "(a)b").
reading("a < b > (c)", [], "a < b > c").
reading("a < b > (c)", [template(a)], "a<b>(c)").
reading("std::array<std::pair<int, T>, 2>{}", [], "std::array<std::pair<int, T>, 2>{}").
reading("std::pair<int, std::pair<int, int>>{}", [], "std::pair<int, std::pair<int, int>>{}").
reading("max < n >> 1", [], "max < n >> 1").
reading("(*p).x and not q", [], "p->x && !q").
reading("(unsigned long int (*)[3]) p", [], "(unsigned long(*)[3])p").

test(reads, [forall(reading(Text, Known, Expected)), true(Result == Expected)]) :-
    reprinted(Text, Known, Result).

test(unknown_type_declares, Statement = declare([variable(p, pointer(named('T', _)), id(q, _), [], _)], _)) :-
    statement_of("T *p = q;", Statement).

test(product_in_a_condition, Statement = if(binary(>, binary(*, _, _, _), _, _), _, none, _)) :-
    statement_of("if (a * b[i] > 0) ;", Statement).

test(else_takes_the_nearest_if, Statement = if(_, if(_, _, break(_), _), none, _)) :-
    statement_of("if (a) if (b) continue; else break;", Statement).

test(declaration_in_a_condition, Statement = block([declare(_, _), if(id(x, _), _, none, _)], _)) :-
    statement_of("if (int x = f()) ;", Statement).

test(error_is_at_the_token, Error == 2:7-"expected an expression before ';'") :-
    syntax_error("{\n  a = ;\n}", Error).

test(error_in_a_macro_is_at_its_use, Error == 2:5-"expected ';' before '2'") :-
    syntax_error("#define N 1 2\nx = N;", Error).

test(host_only_declaration_is_put_aside,
     Declarations = [unparsed(['D'], _, _), function(f, _, [], unparsed(_), _, _), variable(n, _, _, _, _)]) :-
    side_tokens(host, "class D : B { int x; }; void f() { try {} catch (...) {} } int n = 1;", Tokens),
    parse_declarations(Tokens, [], Declarations).

test(nesting_costs_linear_time, true(Deep < 11 * Shallow)) :-
    parsing_inferences(50, Shallow),
    parsing_inferences(500, Deep).

:- end_tests(parser).

:- begin_tests(printer).

test(keeps_lines, Text == "#line 1 \"<text>\"\na; b;\n  c;\n#line 4 \"<text>\"\nd;\n") :-
    side_tokens(host, "a b\n  c\n\nd", [t(_, _, A, _), t(_, _, B, _), t(_, _, C, _), t(_, _, D, _)]),
    print_pieces([at(A), 'a;', at(B), 'b;', at(C), 'c;', at(D), 'd;'], Text).

:- end_tests(printer).
