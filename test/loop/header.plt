:- use_module(harness).

form(Plan, Form) :-
    functor(Plan.header, Form, _).

case(Header, counted) :-
    member(Header,
           [ "for (i = 0; i < n; i++)", "for (int i = 0; i <= n; ++i)", "for (i = n; i > 0; i--)",
             "for (i = 0; n > i; i += 2)", "for (i = 0; i != n; i = i + s)", "for (i = 0; (i + 1) < n; i = 3 + i)",
             "for (; i < v.size(); i -= s * 2)", "for (i = f(); i < static_cast<int>(std::size(v)); i++)",
             "for (i = 0; (size_t)i < std::min(n, p->m); i++)", "for (i = 0, t = 2; i < a.size() - 1; i++)",
             "for (i = 0; i < sizeof(a) / sizeof(a[0]); i++)", "for (long k = 0; k < n; k++)" ]).
case(Header, captured) :-
    member(Header,
           [ "for (i = 0; i < f(); i++)", "for (i = 0; i < n--; i++)", "for (i = 1; i < n; i *= 2)",
             "for (i = 0; i < n - i; i++)", "for (i = 1; i < n; i += i)", "for (i = 0; i < n; i++, t++)",
             "for (i = 0; i < n && ok; i++)", "for (i = 0; i * i < n; i++)", "for (x = 0; x < 1; x += 0.5)",
             "for (i = 0; i < n; i = i - 1 + 2)", "while (i++ < n)", "for (auto k = b; k != e; ++k)",
             "for (int i : list)", "for (double y : a)", "for (i = 0; i < [&] { return n; }(); i++)" ]).
case("for (r = 0; r < n; r++)", either).
case("for (int& y : a)", elements).
case("for (auto& y : other.items)", elements).

:- begin_tests(header).

test(form, [forall(case(Header, Expected)), true(Form == Expected)]) :-
    string_concat("gpu<int i, int t, double x, Real r, _global int a[n]> ", Header, Head),
    outcome("", Head, "{ int k = a[0] + i + t; }", form, Form).

test(a_nest_is_counted_if_its_levels_are_independent,
     [ forall(member(Inner-Expected, [ "for (int j = 0; j < n; j++);"-counted,
                                       "{ for (j = 0; j < n; j++) {} }"-counted,
                                       "for (j = i; j < n; j++);"-captured,
                                       "for (j = 0; j < i; j++);"-captured,
                                       "for (; j < n; j++);"-captured,
                                       "for (j = f(); j < n; j++);"-captured ])),
       true(Form == Expected)
     ]) :-
    outcome("", "collapse(2) gpu<int i, int j> for (i = 0; i < n; i++)", Inner, form, Form).

test(the_body_may_change_what_the_header_sets_anew, Form == captured) :-
    outcome("", "gpu<int v, reduction(+) int s> while ((v = next()) > 0)", "{ v *= 2; s += v; }", form, Form).

test(a_changed_copy_of_an_element_is_captured, Form == captured) :-
    outcome("", "gpu<_global int a[], reduction(+) int s> for (int x : a)", "{ x *= 2; s += x; }", form, Form).

:- end_tests(header).
