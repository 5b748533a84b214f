:- use_module(harness).
:- use_module('../../preproc/rules/loop/procedure', [row_text/2]).

common("struct Cell { double x, y; double v[2]; void halve() { x /= 2; } };
        constexpr int K = 2 * 2;
        void set(double* p, double v) { *p = v; }
        void set_next(double* p) { p[1] = 0; }
        void fill(double* p, int m) { for (int j = 0; j < m; j++) p[j] = j; }
        void walk(double* p, int m) { while (m--) *p++ = 0; }
        void bump(double& x) { x += 1; }
        void maybe(double* p, int c) { if (c) return; *p = 1; }
        int at(int i, int j, int m) { return i * m + j; }
        struct Tools { static void next(int& k) { k++; } };
        template <class T> void forward(T&& k) { k++; }
        void operator>>(Tools, int& k) { k++; }
        using Counter = int&;
        void advance(Counter k) { k++; }
        double next_of(const double* p) { return p[1]; }
        float next_of(const float* p) { return p[1]; }
        template <class Pointer> void raise(Pointer p) { ++*p; }
        template <class F> void apply(const F& f, int& k) { f(k); }
        using std::swap;
        void move(Cell* c) { c->x += c->v[0]; }").

% `own` is one element; own(Row) is a longer row.
part(Plan, Parts) :-
    claims(a, Plan, Claims),
    convlist(part_claim, Claims, Parts).

part_claim(overwrites, overwrites).
part_claim(own(_, Row), Part) :-
    row_text(Row, Text),
    atomic_list_concat(Pieces, 'static_cast<long long>', Text),
    atomic_list_concat(Pieces, Short),
    (   Short == '1'
    ->  Part = own
    ;   Part = own(Short)
    ).

parts(Array, Body, Parts) :-
    common(Common),
    format(string(Head), "gpu<int i, int m, int p, int t, _global const int b[n], ~w> for (i = 0; i < n; i++)", [Array]),
    outcome(Common, Head, Body, part, Parts).

flat("a[i] = 1;", [own, overwrites]).
flat("a[i] += 1;", [own]).
flat("{ a[i] = 1; a[i] += 1; }", [own, overwrites]).
flat("if (b[i]) a[i] = 1;", [own]).
flat("if (b[i]) a[i] = 1; else a[i] = 2;", [own, overwrites]).
flat("{ if (b[i]) continue; a[i] = 1; }", [own]).
flat("{ if (b[i]) goto end; a[i] = 1; end:; }", [own]).
flat("b[i] && (a[i] = 1);", [own]).
flat("switch (b[i]) { case 0: a[i] = 1; break; case 1: a[i] = 2; }", [own]).
flat("switch (b[i]) { case 0: a[i] = 1; break; default: a[i] = 2; }", [own, overwrites]).
flat("for (int j = 0; j < m; j++) a[i] = j;", [own]).
flat("do a[i] = 1; while (b[i] < 0);", [own, overwrites]).
flat("a[i] = a[i + 1];", []).
flat("a[b[i]] = 1;", []).
flat("a[i + 1] = 1;", []).
flat("{ int k = i; a[k] = 1; }", [own, overwrites]).
flat("{ int k = i; k++; a[k] = 1; }", []).
flat("{ unsigned char k = i; a[k] = 1; }", []).
flat("{ int k = i; int* q = &k; *q = 0; a[k] = 1; }", []).
flat("{ int k = i; Tools::next(k); a[k] = 1; }", []).
flat("{ int k = i, l = 0; swap(k, l); a[k] = 1; }", []).
flat("{ int k = i; auto next = [&] { k++; }; next(); a[k] = 1; }", []).
flat("{ int k = i; forward(k); a[k] = 1; }", []).
flat("{ int k = i; Tools tools; tools >> k; a[k] = 1; }", []).
flat("{ int k = i; Counter r = k; r++; a[k] = 1; }", []).
flat("{ int k = i; typedef int& Own; Own r = k; r++; a[k] = 1; }", []).
flat("{ int k = i; decltype((k)) r = k; r++; a[k] = 1; }", []).
flat("{ int k = i; advance(k); a[k] = 1; }", []).
flat("{ int k = i; raise(&k); a[k] = 1; }", []).
flat("{ int k = i; apply(advance, k); a[k] = 1; }", []).
flat("{ const unsigned char& k = i; a[k] = 1; }", []).
flat("{ int i = 0; a[i] = 1; }", []).
flat("*(a + i) = 1;", [own, overwrites]).
flat("{ double& x = a[i]; x = 1; }", [own, overwrites]).
flat("{ double* q = &a[i]; q[1] = 1; }", []).
flat("{ double* q = &a[i]; q++; *q = 1; }", []).
flat("{ double* q = b[i] ? &a[i] : &a[0]; *q = 1; }", []).
flat("{ double* q = &a[i]; double* r = q; *q = 1; std::exchange(q, r); *q = 2; }", []).
flat("{ double* q = &a[2 * i]; double* r = q + 1; swap(q, r); q[1] = 2; }", []).
flat("{ const float& old = a[i]; a[i] = 1; a[i] += old; }", [own]).
flat("{ a[i] = 1; const double& now = a[i]; a[i] += now; }", [own, overwrites]).
flat("set(&a[i], 1);", [own, overwrites]).
flat("set_next(&a[i]);", []).
flat("a[i] = next_of(&a[i]);", []).
flat("bump(a[i]);", [own]).
flat("maybe(a + i, b[i]);", [own]).
flat("{ a[2 * i] = 1; a[2 * i + 1] = 2; }", [own('2'), overwrites]).
flat("{ a[3 * i] = 1; a[3 * i + 2] = 2; }", [own('3')]).
flat("a[2 * i + 2] = 1;", []).
flat("a[i * m] = 1;", []).
flat("for (int j = 0; j < m; j++) a[i * m + j] = j;", [own('(m)'), overwrites]).
flat("for (t = 0; t < m; t++) a[i * m + t] = t;", [own('(m)'), overwrites]).
flat("for (int j = m - 1; j >= 0; j--) a[i * m + j] = j;", [own('(m)'), overwrites]).
flat("for (int j = 0; j < K; j++) a[K * i + j] = j;", [own('4'), overwrites]).
flat("for (int j = 0; j < m; j++) a[at(i, j, m)] = j;", [own('(m)'), overwrites]).
flat("for (int j = 0; j < m; j++) a[i * m + m - 1 - j] = j;", [own('(m)')]).
flat("for (int j = 1; j < m; j++) a[i * m + j] = a[i * m + j - 1];", [own('(m)')]).
flat("for (int j = 0; j < m; j += 2) a[i * m + j] = j;", [own('(m)')]).
flat("for (int j = 0; j < m; j++) { if (b[j]) break; a[i * m + j] = j; }", [own('(m)')]).
flat("for (int j = 0; j < m; j++) { a[i * m + j] = j; if (b[j]) break; }", [own('(m)')]).
flat("for (int j = 0; j < m; j++) { if (b[j]) continue; a[i * m + j] = j; }", [own('(m)')]).
flat("for (int j = 0; j <= m; j++) a[i * m + j] = j;", []).
flat("for (int j = 0; j < p; j++) a[i * m + j] = j;", []).
flat("for (int j = 0; j < m; j++) { j++; a[i * m + j] = j; }", []).
flat("{ int j; for (j = 0; j < m; j++) {} a[i * m + j] = 1; }", []).
flat("{ int j = 0; goto in; for (j = 0; j < m; j++) { in: a[i * m + j] = 1; } }", []).
flat("for (int j = 0; j < m; j++) a[j * m + i] = j;", []).
flat("for (int j = 0; j < m; j++) for (int k = 0; k < p; k++) a[(i * m + j) * p + k] = 0;",
     [own('(m) * (p)'), overwrites]).
flat("{ double* row = &a[i * m]; for (int j = 0; j < m; j++) row[j] = 0; }", [own('(m)'), overwrites]).
flat("fill(a + i * m, m);", [own('(m)'), overwrites]).
flat("walk(a + i * m, m);", []).

shaped("_global double a[n][3]", "a[i][b[i]] = 1;", [own]).
shaped("_global double a[n][2]", "{ a[i][0] = 1; a[i][1] = a[i][0]; }", [own, overwrites]).
shaped("_global double a[n][2]", "{ a[i][0] = a[i][1]; a[i][1] = 1; }", [own]).
shaped("_global double a[n][K]", "fill(a[i], K);", [own, overwrites]).
shaped("_global double a[n][K]", "fill(a[i], 3);", [own]).
shaped("_global double a[n][K]", "a[0][i] = 1;", []).
shaped("_global Cell a[n]", "a[i].x = 1;", [own]).
shaped("_global Cell a[n]", "a[i].halve();", [own]).
shaped("_global Cell a[n]", "move(&a[i]);", [own]).
shaped("_global Cell a[n]", "a[i] = Cell{};", [own, overwrites]).
shaped("_global double *a", "if (i == 3) *a = 1;", []).
shaped("_local double *a", "*a = 1;", [overwrites]).
shaped("_local double *a", "*a += 1;", []).
shaped("_local double a[m]", "fill(a, m);", [overwrites]).
shaped("_local double a[m]", "fill(a, p);", []).
shaped("_local double a[2]", "a[0] = 1;", []).

nest("for (i = 0; i < n; i++)", "for (int j = 0; j < m; j++) a[i * m + j] = 1;", [own('(m)'), overwrites]).
nest("for (i = 0; i < n; i++)", "for (int j = 0; j < m; j++) a[i * m + j] += 1;", [own('(m)')]).
nest("for (i = 1; i < n; i++)", "for (int j = 1; j < m - 1; j++) a[i * m + j] = 1;", [own('(m)')]).
nest("for (i = 0; i < n; i++)", "for (int j = 0; j < n; j++) a[i * m + j] = 1;", []).
nest("for (i = 0; i < n; i++)", "for (int j = 0; j < i; j++) a[i * m + j] = 1;", []).

:- begin_tests(arrays).

test(flat, [forall(flat(Body, Expected)), true(Parts == Expected)]) :-
    parts("_global double a[n]", Body, Parts).

test(shaped, [forall(shaped(Array, Body, Expected)), true(Parts == Expected)]) :-
    parts(Array, Body, Parts).

test(nest, [forall(nest(Outer, Body, Expected)), true(Parts == Expected)]) :-
    string_concat("collapse(2) gpu<int i, int m, _global int a[n * m]> ", Outer, Head),
    outcome("", Head, Body, part, Parts).

test(braces_may_bind_a_reference, Parts == []) :-
    outcome("struct View { int& k; };", "gpu<int i, _global int a[n]> for (i = 0; i < n; i++)",
            "{ int k = i; View view{k}; view.k++; a[k] = 1; }", part, Parts).

test(an_assignment_operator_may_write_a_part, Parts == [own]) :-
    outcome("struct S { int x, y; void operator=(int v) { x = v; } };",
            "gpu<int i, _global S a[n]> for (i = 0; i < n; i++)", "a[i] = 1;", part, Parts).

test(a_negative_start_is_not_below_an_unsigned_bound, Parts == []) :-
    outcome("", "gpu<int i, unsigned m, _local int a[m]> for (i = 0; i < n; i++)",
            "for (int j = -1; j < m - 1; j++) a[j + 1] = 1;", part, Parts).

test(a_captured_index_owns_nothing, Parts == []) :-
    outcome("", "gpu<int i, _global int a[n]> while ((i = next()) < n)", "a[i] = 1;", part, Parts).

test(only_a_certain_use_must_be_in_range, Sure-Guarded == [own(i, [[]-1]), reaches(i)]-[own(i, [[]-1])]) :-
    Head = "gpu<int i, _global int a[n]> for (i = 0; i < n; i++)",
    outcome("", Head, "a[i]++;", claims(a), Sure),
    outcome("", Head, "if (i % 2) a[i]++;", claims(a), Guarded).

:- end_tests(arrays).
