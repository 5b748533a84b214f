// Iterations that meet in an element or a variable, and iterations that only nearly do.
#include "program.h"

namespace faults {
namespace {

void shift(Program& p) {
  p.array("a", "2 * n + 4", writes);
  p.array("x", "n");
  std::string distance =
      p.faulty ? p.one_of("1", "1", "3", "k", "n / 2", "n - 1") : p.one_of("n", "n + k", "0");
  if (p.dice.one_in(3)) {
    p.parameter("int", "distance", distance);
    distance = "distance";
  }
  p.loop("0", "n",
         format(p.one_of("a[i + (@0)]$ = a[i]$ + x[i]$;", "a[i]$ = a[i + (@0)]$ + x[i]$;",
                         "a[i + (@0)]$ += a[i]$ / 2;", "a[i]$ = x[i]$;\na[i + (@0)]$ = x[i]$ + 1;",
                         "E* here = &a[i];\nhere[@0] = *here;", "std::swap(a[i], a[i + (@0)]);"),
                {distance}));
}

void stride(Program& p) {
  p.array("a", "2 * n + 4", writes);
  const std::string gap = p.faulty ? "2" : "1";
  if (p.dice.one_in(2)) {
    p.loop_with(p.one_of("for (int i = 2; i < n; i += 2)", "for (int i = n; i >= 2; i -= 2)"), {"i"},
                format("a[i]$ = a[i - @0]$ + a[i + 1]$;", {gap}));
  } else {
    p.loop("0", "n",
           format(p.one_of("a[2 * i + @0]$ = a[2 * i]$ + 1;", "a[2 * i]$ = i % 50;\na[2 * i + @0]$ = 77;",
                           "for (int j = 0; j <= @0; j++) a[2 * i + j]$ = a[2 * i + j]$ / 2 + j;"),
                  {gap}));
  }
}

void member(Program& p) {
  p.has_pairs = true;
  p.array("a", "n", writes | irregular);
  p.loop("1", "n - 1",
         format("a[i].second = a[@0].@1 + 1;",
                {p.one_of("i - 1", "i + 1", "n - 1 - i", "i / 2", "k"), p.faulty ? "second" : "first"}));
}

void computed_index(Program& p) {
  p.array("a", "n + 1", writes | irregular);
  p.array("x", "n");
  const std::string index = p.faulty ? p.one_of("i / 2", "i % k", "0", "i % (n - 1)", "i & ~1",
                                                "i < k ? 0 : i", "(unsigned char)i / 2", "(int)x[i]$ % 8")
                                     : p.one_of("n - 1 - i", "(i + k) % n", "i ^ 1", "i < k ? k - 1 - i : i");
  p.loop("0", "n",
         format(p.one_of("a[@0]$ = x[i]$;", "a[@0]$ = a[@0]$ / 2 + x[i]$;", "a[@0] = x[i];"), {index}));
}

void mirror(Program& p) {
  p.array("a", "n", writes);
  p.loop("0", p.faulty ? p.one_of("n", "n / 2 + 2") : "n / 2",
         p.one_of("std::swap(a[i], a[n - 1 - i]);", "a[i]$ = a[n - 1 - i]$ + 1;", "a[n - 1 - i]$ += a[i]$;"));
}

void scatter(Program& p) {
  p.array("a", "n", writes | irregular);
  p.array("x", "n");
  p.permutation("to", irregular);
  if (p.faulty)
    p.set_up(p.one_of("to_store[n - 1] = to_store[0];", "to_store[n / 2] = to_store[n / 2 + 1];",
                      "for (int j = 0; j < n; j++) to_store[j] /= 3;"));
  p.loop(
      "0", "n",
      p.one_of("a[to[i]]$ = x[i]$;", "a[to[i]] = x[i];", "a[to[i]]$ = a[to[i]]$ / 2 + x[i]$;",
               "E& target = a[to[i]];\nif (target$ != x[i]$) target$ = i % 90;", "a[to[to[i]]]$ = i % 90;"));
}

void same_value(Program& p) {
  p.array("a", "n", writes | irregular);
  p.indices("to", "run.below(n / 3)");
  p.loop("0", "n",
         format("a[to[i]]$ = @0;",
                {p.faulty ? p.one_of("i % 2", "i == n / 2 ? 1 : 2", "a[to[i]]$ == 101 ? 7 : 101")
                          : p.one_of("1", "k", "to[i] % 50")}));
}

void gather(Program& p) {
  p.array("a", "2 * n", writes | irregular);
  p.indices("from", p.one_of("j", "n + run.below(n)", "j % 2 ? j : n"));
  if (p.faulty) p.set_up(p.one_of("from_store[n - 1] = 0;", "from_store[0] = n - 1;", "from_store[5] = 4;"));
  p.loop("0", "n",
         p.one_of("a[i]$ = a[from[i]]$ + 1;", "a[i]$ += a[from[i]]$;", "a[i] = a[from[i]];\na[i]$++;"));
}

void rare_data(Program& p) {
  p.array("a", "n", writes);
  p.array("x", "n");
  if (p.faulty) p.set_up(format("x_store[@0]$ = 120;", {p.one_of("1", "n / 2", "n - 2")}));
  p.loop("1", "n - 1",
         format(p.one_of("a[i]$ = x[i]$;\nif (x[i]$ > 110) a[@0]$ = 111;",
                         "a[i]$ = x[i]$ > 110 ? a[@0]$ : x[i]$;",
                         "if (x[i]$ > 110) a[i]$ = a[@0]$;\nelse a[i]$ += 1;"),
                {p.one_of("i - 1", "i + 1", "n / 3")}));
}

void flat_grid(Program& p) {
  p.array("a", "(n / 4 + 2) * (k + 2)", writes);
  p.parameter("int", "m", "k + 2");
  if (p.dice.one_in(2)) {
    const std::string source = p.faulty
                                   ? p.one_of("(r - 1) * m + c", "r * m + c - 1", "(r + 1) * m + c", "r * m")
                                   : p.one_of("r * m + c", "c", "(n / 4 + 1) * m + c");
    p.loop_with("for (int r = 1; r <= n / 4; r++)\nfor (int c = 0; c < m; c++)", {"r", "c"},
                format("a[r * m + c]$ = a[@0]$ + 1;", {source}));
  } else {
    p.loop("1", "n / 4 + 1",
           format(p.one_of("for (int c = 1; c @0 m; c++) a[i * m + c]$ = a[i * m + c - 1]$ + 1;",
                           "for (int c = 0; c @0 m; c++) a[i * m + c]$ = c;",
                           "E* line = &a[i * m];\nfor (int c = 0; c @0 m; c++) line[c]$ = line[c]$ / 2 + c;",
                           "for (int c = 0; c @0 m; c++) a[i * m + c]$ = a[c]$ + 1;"),
                  {p.faulty ? "<=" : "<"}));
  }
}

void columns(Program& p) {
  p.array("a", "2 * n + 2", writes);
  p.loop("0", "n / 2",
         format("for (int r = 1; r < 4; r++) a[r * (@0) + i]$ = a[(r - 1) * (@0) + i]$ + 1;",
                {p.faulty ? p.one_of("n / 2 - 1", "k") : "n / 2"}));
}

void rows(Program& p) {
  p.store("a", "(n / 4 + 2) * 4");
  p.parameter("std::span<std::array<E, 4>>", "g", "judge::rows_of<4>(a_store, n / 4 + 2)");
  if (p.dice.one_in(2)) {
    p.loop_with("for (int r = 1; r <= n / 4; r++)\nfor (int c = 1; c < 4; c++)", {"r", "c"},
                format("g[r][c]$ = g@0$ + 1;", {p.faulty ? p.one_of("[r - 1][c]", "[r][c - 1]", "[c][r % 4]")
                                                         : p.one_of("[r][0]", "[0][c]", "[r + 1][0]")}));
  } else {
    p.loop("1", "n / 4 + 1",
           format("for (int c = 1; c < 4; c++) g[i][c]$ = g@0$ + 1;",
                  {p.faulty ? p.one_of("[i - 1][c]", "[i + 1][3]", "[1][c]")
                            : p.one_of("[i][c - 1]", "[0][c]", "[i - 1][0]")}));
  }
}

void segments(Program& p) {
  p.array("a", "2 * n + 4", writes | irregular);
  p.indices("start", "2 * j + run.below(2)");
  p.loop("0", "n - 1",
         format("for (int j = start[i]; j @0 start[i + 1]; j++) a[j]$ = @1;",
                {p.faulty ? "<=" : "<", p.one_of("i % 90", "a[j]$ / 2 + i % 9")}));
}

std::string update(Program& p, const std::string& target) {
  const bool is_real = p.number_type == "float" || p.number_type == "double";
  return format(
      !is_real && p.dice.one_in(3)
          ? p.one_of("@0 |= x[i]$;", "@0 ^= x[i]$;", "@0 &= x[i]$ | 21;")
          : p.one_of("@0 += x[i]$;", "@0++;", "@0 -= x[i]$;", "@0 = @0 + x[i]$;", "if (x[i]$ > 50) @0 += 2;",
                     "@0 = std::max(@0, x[i]$);", "if (x[i]$ < @0) @0 = x[i]$;"),
      {target});
}

/// An update of `target`, which a fault also looks at.
std::string watched_update(Program& p, const std::string& target) {
  const std::string statement = update(p, target);
  if (!p.faulty) return statement + p.one_of("", "\ny[i]$ = x[i]$;");
  return format(
      p.one_of("@0\ny[i]$ = @1;", "y[i]$ = @1++;", "if (@1 < 120) @1 += x[i]$;",
               "@0\nif (i == n / 2) @1 = 0;", "@0\nif (i == n / 2) y[i]$ = @1;",
               "@1 += x[i]$;\n@1 = std::min<T>(@1, 110);", "if (@1 < x[i]$) {\n@1 = x[i]$;\ny[i]$ = 1;\n}"),
      {statement, target});
}

void tally(Program& p) {
  p.array("a", "n", writes | irregular);
  p.array("x", "n");
  p.array("y", "n", writes);
  p.indices("bin", p.one_of("run.below(5)", "run.below(n)", "j / 3"));
  p.loop("0", "n",
         watched_update(p, p.one_of("a[bin[i]]$", "a[bin[i]]$", "a[0]$", "a[i % k]$", "a[i / 2]$")));
}

void reduction(Program& p) {
  p.array("x", "n");
  p.array("y", "n", writes);
  p.variable("total");
  p.loop("0", "n", watched_update(p, "total"));
}

void scratch(Program& p) {
  p.array("x", "n");
  p.array("y", "n", writes);
  p.variable("last");
  p.loop("0", "n",
         p.faulty ? p.one_of("y[i]$ = last;\nlast = x[i]$;", "if (x[i]$ > 9) last = x[i]$;\ny[i]$ = last;",
                             "for (int j = 0; j < (int)x[i]$ % 4; j++) last = j;\ny[i]$ = last;")
                  : p.one_of("last = x[i]$;\ny[i]$ = last + 1;",
                             "if (x[i]$ > 9) last = x[i]$;\nelse last = 1;\ny[i]$ = last;",
                             "if (x[i]$ > 60) {\nlast = x[i]$;\ny[i]$ = last;\n}"));
}

void work_space(Program& p) {
  p.array("a", "2 * n", writes | irregular);
  p.array("x", "n");
  p.array("y", "n", writes);
  p.loop("0", "n",
         format("E* own = &a[@0];\nfor (int j = 0; j < 2; j++) own[j]$ = x[i]$ + j;\ny[i]$ = own[k % 2]$;",
                {p.faulty ? p.one_of("0", "i", "2 * (i % 8)") : p.one_of("2 * i", "2 * (n - 1 - i)")}));
}

}  // namespace

std::vector<Kind> dependence_kinds() {
  return {{"shift", shift},          {"stride", stride},
          {"member", member},        {"computed_index", computed_index},
          {"mirror", mirror},        {"scatter", scatter},
          {"gather", gather},        {"same_value", same_value},
          {"rare_data", rare_data},  {"flat_grid", flat_grid},
          {"columns", columns},      {"rows", rows},
          {"segments", segments},    {"tally", tally},
          {"reduction", reduction},  {"scratch", scratch},
          {"work_space", work_space}};
}

}  // namespace faults
