:- use_module(harness).

common("void add(double* s, double v) { *s += v; }
        void lower(double& s, double v) { if (v < s) s = v; }
        double least(double a, double b) { return a < b ? a : b; }
        double larger(double a, double b) { if (a > b) return a; return b; }
        double peek(const double* s) { return *s; }
        bool has_negative(const double* p, int m) { while (m--) if (*p++ < 0) return true; return false; }
        bool takes(const double*& p) { return *p++ < 0; }
        bool is_odd(const int* p) { return *p % 2; }
        bool is_odd(const long* p) { return *p % 2; }
        double last(const double* v, int m) { return v[m - 1]; }
        double tour(const double* d, int m, double bound) {
          double length = 0;
          for (int k = 0; k < m; k++) { length += d[k]; if (length >= bound) return length; }
          return length;
        }
        double cheat(const double* d, int m, double bound) {
          double length = 0;
          for (int k = 0; k < m; k++) { length += d[k]; if (length >= bound) return 0; }
          return length;
        }
        struct Route { int city[4]; };").

accepted(_, sound).

verdict(Reductions, Body, Verdict) :-
    common(Common),
    format(string(Head), "gpu<int i, int m, ~w, _global const double d[n], _global int a[n]> \c
                          for (i = 0; i < n; i++)", [Reductions]),
    outcome(Common, Head, Body, accepted, Outcome),
    (   Outcome = error(Message),
        member(Word-Verdict, [ "only update"-misused, "only be assigned"-misused, "depend"-order,
                               "floating"-fraction, "unsigned"-sign, "differs"-differs ]),
        sub_string(Message, _, _, _, Word)
    ->  true
    ;   Verdict = Outcome
    ).

case("reduction(+) double s", Body, sound) :-
    member(Body, [ "s += d[i];", "s -= d[i];", "s++;", "s = s + d[i] + m;", "s = d[i] + s - 1;",
                   "s = fma(d[i], d[i], s);", "s = a[i] ? s + 1 : s;", "a[i] && (s += 1);", "add(&s, d[i]);",
                   "for (int k = 0; k < m; k++, s++) {}", "{ double& r = s; r += 1; }", "{}" ]).
case("reduction(+) double s", Body, misused) :-
    member(Body, [ "s = d[i];", "s *= 2;", "s = d[i] - s;", "s += s;", "s = 2 * s + 1;", "a[i] = ++s;",
                   "if (s < 9) s += 1;", "a[i] = peek(&s);", "{ double* p = a[i] ? &s : 0; *p += 1; }" ]).
case("reduction(+) long s", "s += (long)d[i] + (d[i] > 0.5);", sound).
case("reduction(+) long s", "s += d[i];", fraction).
case("reduction(+) long s", "s += atan(m);", fraction).
case("reduction(+) long s", "s = s + 0.5 * a[i];", fraction).
case("reduction(+) long s", "s = (s + a[i]) % 7;", misused).
case("reduction(*) double s", "{ s *= d[i]; s /= 2; }", sound).
case("reduction(*) long s", "s /= 2;", misused).
case("reduction(^) int s", "s = s ^ a[i];", sound).
case("reduction(|) int s", "s = a[i];", misused).
case("reduction(||) bool s", Body, sound) :-
    member(Body, [ "if (a[i]) s = true;", "s = s || a[i];", "s |= a[i] > 0;", "if (!s && a[i]) s = true;",
                   "{ if (s) continue; if (a[i] == 3) s = true; }" ]).
case("reduction(||) bool s", "{ double v = 1; s = s || last(&v, m); }", sound).
case("reduction(||) bool s", "s = s || is_odd(&a[i]) || std::accumulate(d, d + m, 0.0) > 0;", sound).
case("reduction(||) bool s", "{ double v[] = {d[i], 1}; s = s || has_negative(v, 2); }", sound).
case("reduction(||) bool s", "{ const double* p = d; s = s || takes(p); a[i] = *p; }", misused).
case("reduction(||) int s", "s |= has_negative(d, m);", sound).
case("reduction(+) double s", "s = std::accumulate(d, d + m, s);", sound).
case("reduction(+) long s", "s = std::accumulate(d, d + m, s);", fraction).
case("reduction(min) double s", "{ double v; if ((v = 2 * d[i]) < s) s = v; }", sound).
case("reduction(min) double s, reduction(at s) Route r",
     "{ int t[4] = {i}; if (d[i] < s) { s = d[i]; std::copy(t, t + 4, r.city); } }", sound).
case("reduction(min) double s, reduction(at s) Route r",
     "{ int t[4] = {i}; if (d[i] < s) { s = d[i]; memcpy(r.city, t, sizeof t); } }", sound).
case("reduction(min) double s, reduction(at s) Route r",
     "{ int t[4] = {i}; if (d[i] < s) { s = d[i]; std::copy(t, t + a[i], r.city); } }", misused).
case("reduction(|) int s", "{ if (a[i]) s = 1; if (m) s = 1; }", sound).
case("reduction(max) int s", "{ if (a[i]) s = 2; if (m) s = 1; }", misused).
case("reduction(max) int s", "{ if (a[i] > s) s = a[i]; if (m) s = 1; }", misused).
case("reduction(max) double s", "s = larger(s, d[i]);", sound).
case("reduction(min) double s", "s = larger(s, d[i]);", misused).
case("reduction(+) double s", "{ double t = s + d[i]; s = t; }", sound).
case("reduction(+) double s", "{ float t = s + d[i]; s = t; }", misused).
case("reduction(+) double s", "{ double t = s + d[i]; s = t; a[i] = t; }", misused).
case("reduction(||) bool s", "if (!s) s = a[i] > 0;", sound).
case("reduction(&&) bool s", "if (s) s = a[i] > 0;", sound).
case("reduction(||) bool s", "if (s) s = a[i] > 0;", misused).
case("reduction(||) bool s", "if (!s) s = a[i]++;", misused).
case("reduction(||) bool s", "s = a[i] > 0;", misused).
case("reduction(||) bool s", "s = false;", misused).
case("reduction(||) bool s", "s = s || a[i]++;", misused).
case("reduction(||) bool s", "{ if (s) continue; a[i] = 1; s = true; }", order).
case("reduction(&&) bool s", "if (a[i] < 0) s = false;", sound).
case("reduction(min) double s", Body, sound) :-
    member(Body, [ "if (d[i] < s) s = d[i];", "if (s > d[i]) { s = d[i]; }", "if (a[i] && d[i] <= s) s = d[i];",
                   "s = std::min(s, d[i]);", "s = fmin(d[i], s);", "s = d[i] < s ? d[i] : s;",
                   "s = s < d[i] ? s : d[i];", "s = least(s, d[i]);", "lower(s, d[i]);",
                   "{ if (d[i] >= s) continue; s = d[i]; }" ]).
case("reduction(min) double s", Body, misused) :-
    member(Body, [ "if (d[i] > s) s = d[i];", "if (d[i] < s) s = d[i] + 1;", "s = std::max(s, d[i]);",
                   "if (d[i] < s) { s = d[i]; a[i] = 1; }", "if (d[i] < s) s = d[i]; else a[i] = 1;",
                   "s = d[i] > s ? d[i] : s;", "if (a[i]++ < s) s = a[i]++;" ]).
case("reduction(max) int s", "if (a[i] > s) s = a[i];", sound).
case("reduction(max) int s", "{ unsigned u = a[i]; if (u + 1 > s) s = u + 1; }", sign).
case("reduction(max) long s", "{ unsigned u = a[i]; if (u > s) s = u; }", sound).
case("reduction(max) int s", "s = std::max<unsigned>(s, a[i]);", misused).
case("reduction(min) double s, reduction(at s) int w", Body, Verdict) :-
    member(Body-Verdict,
           [ "if (d[i] < s) { s = d[i]; w = i; }"-sound,
             "if (d[i] <= s) w = i, s = d[i];"-sound,
             "s = fmin(s, d[i]);"-misused,
             "{ if (d[i] < s) s = d[i]; w = i; }"-misused,
             "if (d[i] < s) { s = d[i]; if (a[i]) w = i; }"-misused,
             "if (d[i] < s) { s = d[i]; w = w + 1; }"-misused,
             "{ if (d[i] < s) { s = d[i]; w = i; } if (a[i] < s) s = a[i]; }"-differs,
             "{ if (d[i] < s) { s = d[i]; w = i; } if (m <= s) { s = m; w = i; } }"-differs
           ]).
case("reduction(min) double s, reduction(at s) Route w", Body, Verdict) :-
    member(Body-Verdict,
           [ "if (d[i] < s) { s = d[i]; for (int k = 0; k < 4; k++) w.city[k] = i + k; }"-sound,
             "if (d[i] < s) { s = d[i]; w.city[i % 4] = 1; }"-misused
           ]).
case("reduction(min) double s", Body, Verdict) :-
    member(Step-After-Verdict,
           [ "x += d[k]; if (x >= s) break;"-"if (x < s) s = x;"-sound,
             "x += fabs(a[k] - 1.0); if (x > s) break;"-"{ x += d[0]; s = fmin(s, x); }"-sound,
             "x += d[k]; if (x >= s) break;"-"{ double all = x + d[0]; if (all < s) s = all; }"-sound,
             "x += a[k] - 1; if (x >= s) break;"-"if (x < s) s = x;"-order,
             "x += d[k]; if (x >= s) break;"-"{ x /= 2; if (x < s) s = x; }"-order,
             "x += d[k]; if (x >= s) break;"-"if (d[i] < s) s = d[i];"-order,
             "x += d[k]; if (x >= s) break;"-"{ a[i] = x; if (x < s) s = x; }"-order,
             "x += d[k]; if (2 * x >= s) break;"-"if (x < s) s = x;"-order
           ]),
    format(string(Body), "{ double x = 0; for (int k = 0; k < m; k++) { ~w } ~w }", [Step, After]).
case("reduction(min) double s", Body, Verdict) :-
    member(Early-Verdict, ["break;"-sound, "{ skip++; break; }"-order]),
    format(string(Body), "{ int skip = 0; for (int t = 0; t < 9; t++) { double x = skip; \c
                            for (int k = 0; k < m; k++) { x += d[k]; if (x >= s) ~w } if (x < s) s = x; } }", [Early]).
case("reduction(min) double s", "{ double x = tour(d, m, s); if (x < s) s = x; }", sound).
case("reduction(min) double s", "{ double x = tour(d, m, s); a[i] = x; if (x < s) s = x; }", order).
case("reduction(min) double s", "{ double x = cheat(d, m, s); if (x < s) s = x; }", order).

:- begin_tests(reductions).

test(verdict, [forall(case(Reductions, Body, Expected)), true(Verdict == Expected)]) :-
    verdict(Reductions, Body, Verdict).

test(ties_follow_the_comparison, [forall(member(Relation-Expected, [(>)-first, (>=)-last])),
                                  true(Claims == [ties(Expected)])]) :-
    format(string(Body), "if (i % 5 ~w s) { s = i % 5; w = i; }", [Relation]),
    outcome("", "gpu<int i, reduction(max) int s, reduction(at s) int w> for (i = 0; i < n; i++)", Body,
            claims(w), Claims).

test(pruning_needs_the_table_checked, Claims == [not_negative]) :-
    common(Common),
    outcome(Common, "gpu<int i, reduction(min) double s, _global const double d[n]> for (i = 0; i < n; i++)",
            "{ double x = tour(d, i, s); s = fmin(s, x); }", claims(d), Claims).

:- end_tests(reductions).
