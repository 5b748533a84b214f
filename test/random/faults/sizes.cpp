// Stated sizes that miss an access, and sizes that just hold. The memory is there, so the twin is well
// defined.
#include "program.h"

namespace faults {
namespace {

/// Declares the pointer `a` with its entry, and gives a statement that uses its element `index`.
std::string access(Program& p, const std::string& stated, const std::string& index) {
  const bool is_written = !p.dice.one_in(3);
  p.store("a", "2 * n + 16");
  p.pointer({"a", "a", "4", "", is_written ? writes : reads}, stated);
  p.array("y", "n", writes);
  return format(is_written ? p.one_of("a[@0]$ = y[i]$;", "a[@0]$ += y[i]$;", "*(a + (@0)) = y[i];")
                           : p.one_of("y[i]$ += a[@0]$;", "y[i] = a[@0];"),
                {index});
}

void short_end(Program& p) {
  struct Reach {
    const char* index;
    const char* size;
  };
  const auto [index, size] = p.dice.pick<Reach>({{"i", "n"},
                                                 {"i + 1", "n + 1"},
                                                 {"i + k", "n + k"},
                                                 {"2 * i", "2 * n - 1"},
                                                 {"n - 1 - i", "n"},
                                                 {"(i + k) % n", "n"}});
  p.loop("0", "n", access(p, size + (p.faulty ? p.one_of(" - 1", " - 1", " - n / 2") : ""), index));
}

void negative_index(Program& p) {
  const std::string reach = p.one_of("1", "k");
  p.loop(p.faulty ? reach + " - 1" : reach, "n", access(p, "n", format("(long)i - @0", {reach})));
}

void section(Program& p) {
  p.loop("k", "n", access(p, p.faulty ? p.one_of("k + 1:n - k - 1", "k:n - k - 1") : "k:n - k", "i"));
}

void stray_index(Program& p) {
  p.permutation("to");
  const bool is_guarded = !p.faulty && p.dice.one_in(2);
  if (p.faulty || is_guarded)
    p.set_up(
        format("to_store[@0] = @1;", {p.one_of("0", "n / 2", "n - 1"), p.one_of("n", "-1", "-4", "2 * n")}));
  p.loop("0", "n", (is_guarded ? "if (to[i] >= 0 && to[i] < n) " : "") + access(p, "n", "to[i]"));
}

void guarded_edge(Program& p) {
  const bool is_upper = p.dice.one_in(2);
  const char* wrong_guard = is_upper ? "i < n" : "i >= 0";
  const std::string guard = is_upper ? p.one_of("i + 1 < n", "i != n - 1", "y[i]$ < 110 && i < n - 1")
                                     : p.one_of("i > 0", "i != 0", "i % 4");
  p.loop("0", "n",
         format("if (@0) @1",
                {p.faulty ? wrong_guard : guard, access(p, "n", is_upper ? "i + 1" : "(long)i - 1")}));
}

void rare_edge(Program& p) {
  const std::string statement = access(p, "n - 1", "i");
  p.set_up(format("y_store[n - 1]$ = @0;", {p.faulty ? 90 : 10}));
  p.loop("0", "n", "if (y[i]$ > 50) " + statement);
}

void inner_size(Program& p) {
  p.parameter("int", "m", "k + 2");
  const std::string stated = p.faulty ? p.one_of("n / 4 * m - 1", "n / 4 * (m - 1)", "n / 4") : "n / 4 * m";
  p.loop("0", "n / 4",
         p.one_of("for (int c = 0; c < m; c++) ", "for (int c = m - 1; c >= 0; c--) ") +
             access(p, stated, p.one_of("i * m + c", "c * (n / 4) + i")));
}

void table(Program& p) {
  p.store("a", "n");
  p.array("y", "n", writes);
  p.parameter("judge::Table<E>", "table",
              format("judge::Table<E>{a_store, @0}", {p.faulty ? "k + 3" : "k + 4"}));
  p.state("table.cells[table.size]");
  p.loop("0", "n",
         p.one_of("y[i] = table.cells[i % (k + 4)];", "table.cells[i % (k + 4)]$ += y[i]$;",
                  "for (int j = 0; j < k + 4; j++) y[i]$ += table.cells[j]$;",
                  "for (const E* at = table.cells; at != table.cells + k + 4; at++) y[i]$ += (*at)$;"));
}

}  // namespace

std::vector<Kind> size_kinds() {
  return {{"short_end", short_end},       {"negative_index", negative_index},
          {"section", section},           {"stray_index", stray_index},
          {"guarded_edge", guarded_edge}, {"rare_edge", rare_edge},
          {"inner_size", inner_size},     {"table", table}};
}

}  // namespace faults
