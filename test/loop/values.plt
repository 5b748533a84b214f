:- use_module(harness).

common("struct Pair { int x, y; void set(int v) { x = v; this->y = x; } void half(int v) { x = v; }
                      void add(int v) { x += v; } void again(int v) { add(v); x = y = 0; } };
        constexpr int K = 3;
        struct Work { int v[K]; Pair pair; };
        using Row = std::array<int, K>;
        void set(int* p) { *p = 1; }
        void set_ref(int& x) { x = 1; }
        bool root(int x, int* r) { if (x < 0) return false; *r = x / 2; return true; }
        int status(int x, int& r) { if (x < 0) return 2; r = x; return 0; }
        char narrow(int x, int& r) { if (x < 0) return 256; r = x; return 0; }
        void add(int* p) { *p += 1; }
        void maybe(int* p, int c) { if (c) *p = 1; }
        int get(const int* p) { return *p; }").

role(Name, Plan, Role) :-
    claims(Name, Plan, Claims),
    (   Claims == [input]
    ->  Role = input
    ;   Role = scratch
    ).

classify(Name, Body, Role) :-
    common(Common),
    outcome(Common, "gpu<int i, int t, Pair s, Work u, Row r, double w, _global int a[n]> for (i = 0; i < n; i++)",
            Body, role(Name), Outcome),
    (   Outcome = error(Message),
        member(Word-Role, ["carries a value"-carried, "may carry"-carried, "some iterations"-lost]),
        sub_string(Message, _, _, _, Word)
    ->  true
    ;   Role = Outcome
    ).

case(t, "a[i] = t;", input).
case(t, "a[i] = get(&t);", input).
case(t, "{ t = i; a[i] = t; }", scratch).
case(t, "t = i;", scratch).
case(t, "if (a[i]) { t = i; a[i] = t; }", scratch).
case(t, "{ if (a[i]) t = 1; else t = 2; a[i] = t; }", scratch).
case(t, "{ if (a[i]) t = 1; else continue; a[i] = t; }", scratch).
case(t, "if (a[i] && (t = a[i] * 2) > 3) a[i] = t;", scratch).
case(t, "{ for (t = 0; t < a[i]; t++) {} a[i] = t; }", scratch).
case(t, "{ for (;;) { t = a[i]--; if (t < 0) break; } a[i] = t; }", scratch).
case(t, "{ for (int k = 0; k < 3; k++) t = k; a[i] = t; }", scratch).
case(t, "{ switch (a[i]) { case 1: t = 1; break; default: t = 2; } a[i] = t; }", scratch).
case(t, "{ goto set; use: a[i] = t; continue; set: t = 1; goto use; }", scratch).
case(t, "{ set(&t); a[i] = t; }", scratch).
case(t, "{ set_ref(t); a[i] = t; }", scratch).
case(t, "{ int* p = &t; *p = 1; a[i] = t; }", scratch).
case(t, "{ int t = 0; t += i; a[i] = t; }", scratch).
case(t, "{ frexp(w, &t); a[i] = t; }", scratch).
case(s, "{ s.x = 1; a[i] = s.x; }", scratch).
case(s, "{ s.x = 1; s.y = 2; Pair q = s; a[i] = q.y; }", scratch).
case(t, "{ t = i; for (int* p = &t; p != &t + 1; p++) *p += 1; a[i] = t; }", scratch).
case(t, "{ int k = 0, *p = &t; again: *p = 1; if (k++) a[i] = t; else { p = &k; goto again; } }", carried).
case(t, "{ int k, *p = &t; if (a[i]) p = &k; *p = 1; a[i] = t; }", carried).
case(s, "{ s.set(i); a[i] = s.x + s.y; }", scratch).
case(s, "{ s.half(i); a[i] = s.x + s.y; }", carried).
case(s, "{ s.again(i); a[i] = s.x; }", carried).
case(u, "{ for (int k = 0; k < K; k++) u.v[k] = k; a[i] = u.v[a[i]] + get(u.v); }", scratch).
case(u, "{ for (int k = 0; k < t; k++) u.v[k] = k; for (int k = 0; k < t; k++) a[i] += u.v[k]; }", scratch).
case(u, "{ u.v[0] = u.v[1] = u.v[2] = 1; u.pair.set(2); Work all = u; a[i] = all.v[1]; }", scratch).
case(u, "{ for (int k = 0; k < 2; k++) u.v[k] = k; a[i] = u.v[1]; }", scratch).
case(u, "{ for (int k = 0; k < 2; k++) u.v[k] = k; a[i] = u.v[2]; }", carried).
case(u, "{ for (int k = 0; k < t; k++) u.v[k] = k; a[i] = u.v[0]; }", carried).
case(u, "{ for (int k = 1; k < K; k++) u.v[k] = k; a[i] = u.v[a[i]]; }", carried).
case(u, "{ u.v[0] = 1; a[i] = std::accumulate(&u.v[0], &u.v[0] + K, 0); }", carried).
case(u, "{ u.v[0] = 1; a[i] = *std::max_element(&u.v[0], &u.v[0] + t); }", carried).
case(r, "{ for (int k = 0; k < K; k++) r[k] = k; a[i] = r[a[i]]; }", scratch).
case(r, "{ r[0] = 1; a[i] = r[a[i]]; }", carried).
case(t, "{ (void)t; t = i; a[i] = t; }", scratch).
case(t, "if (root(a[i], &t)) a[i] = t;", scratch).
case(t, "{ if (status(a[i], t) != 0) continue; a[i] = t; }", scratch).
case(t, "if (!root(a[i], &t)) a[i] = t;", carried).
case(t, "if (status(a[i], t)) a[i] = t;", carried).
case(t, "if (!narrow(a[i], t)) a[i] = t;", carried).
case(t, "t += a[i];", carried).
case(t, "a[t++] = i;", carried).
case(t, "{ a[i] = t; t = i; }", carried).
case(t, "{ if (a[i]) t = 1; a[i] = t; }", carried).
case(t, "{ if (a[i] || (t = 1)) a[i] = t; }", carried).
case(t, "{ a[i] ? t = 1 : 0; a[i] = t; }", carried).
case(t, "{ for (int k = 0; k < a[i]; k++) t = k; a[i] = t; }", carried).
case(t, "{ do { if (a[i]) break; t = 1; } while (0); a[i] = t; }", carried).
case(t, "{ switch (a[i]) { case 1: t = 1; } a[i] = t; }", carried).
case(t, "switch (a[i]) { case 1: t = 1; case 2: a[i] = t; }", carried).
case(t, "{ if (a[i]) goto use; t = 1; use: a[i] = t; }", carried).
case(t, "{ if (a[i]) goto in; t = 1; while (a[i] < 9) { a[i] += t; in: a[i]++; } }", carried).
case(t, "add(&t);", carried).
case(t, "{ maybe(&t, a[i]); a[i] = t; }", carried).
case(t, "{ int& r = t; r++; }", carried).
case(t, "{ int k = 0; int* p = &t; if (a[i]) p = &k; *p = 1; a[i] = t; }", carried).
case(t, "{ int k = 0; int* p = a[i] ? &k : &t; *p = 1; a[i] = t; }", carried).
case(s, "{ s.x = 1; a[i] = s.y; }", carried).
case(s, "s.x += 1;", carried).
case(t, "if (a[i] == 7) t = 1;", lost).

:- begin_tests(values).

test(role, [forall(case(Name, Body, Expected)), true(Role == Expected)]) :-
    classify(Name, Body, Role).

:- end_tests(values).
