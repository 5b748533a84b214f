// Two names for memory that the loop writes, and two names for neighbouring memory.
#include "program.h"

namespace faults {
namespace {

void two_views(Program& p, const std::string& distance, int first_use, int second_use) {
  const bool is_ahead = p.dice.one_in(2);
  p.view({"a", "whole", is_ahead ? distance : "0", "n", first_use});
  p.view({"b", "whole", is_ahead ? "0" : distance, "n", second_use});
}

std::string distance_of_views(Program& p) {
  return p.faulty ? p.one_of("1", "k", "n / 2", "n - 1") : p.one_of("0", "n");
}

void input_and_output(Program& p) {
  p.store("whole", "2 * n");
  two_views(p, distance_of_views(p), writes, reads);
  p.loop("0", "n",
         p.one_of("a[i]$ = b[i]$ + 1;", "a[i] = b[i];", "a[i]$ += b[i]$;", "a[i]$ = 5;\na[i]$ += b[i]$;"));
}

void two_outputs(Program& p) {
  p.store("whole", "2 * n");
  two_views(p, distance_of_views(p), writes, writes);
  p.loop("0", "n",
         p.one_of("a[i]$ = 1;\nb[i]$ = 2;", "std::swap(a[i], b[i]);", "a[i]$ += 1;\nb[i]$ = b[i]$ / 2;",
                  "if (i % 2) a[i]$ = 7;\nelse b[i]$ = a[i]$ + 1;"));
}

void stencil_in_place(Program& p) {
  p.store("whole", "2 * n");
  two_views(p, p.faulty ? "0" : "n", writes, irregular);
  p.loop("1", "n - 1",
         format("a[i]$ = b[@0]$ + 1;", {p.one_of("i - 1", "i + 1", "n - 1 - i", "k", "(int)b[i]$ % 9")}));
}

void interleaved(Program& p) {
  p.store("whole", "2 * n");
  two_views(p, p.faulty ? p.one_of("2", "4") : p.one_of("1", "3"), writes, reads);
  p.loop("0", "n / 2", "a[2 * i]$ = b[2 * i]$ + 1;");
}

void shared_inputs(Program& p) {
  p.store("whole", "2 * n + 4");
  two_views(p, p.one_of("0", "1", "k"), reads, reads);
  p.view({"y", "whole", p.faulty ? "n - 1" : "n + 4", "n", writes});
  p.loop("0", "n", "y[i]$ = a[i]$ + b[i]$;");
}

void tally_of_itself(Program& p) {
  p.store("whole", "2 * n");
  two_views(p, p.faulty ? p.one_of("0", "1") : "n", writes | irregular, reads);
  p.indices("bin", "run.below(n)");
  p.loop("0", "n", "if (b[i]$ > 50) a[bin[i]]$ += 1;");
}

void value_in_array(Program& p) {
  p.store("whole", "n + 1");
  p.view({"a", "whole", "0", p.one_of("n", "n + 1"), writes});
  const std::string element = p.faulty ? p.one_of("1", "n / 2", "n - 1") : p.one_of("0", "n");
  const bool is_pointer = p.dice.one_in(3);
  p.parameter(is_pointer ? "const T*" : "const T&", "value",
              format("@0whole_store[@1]$", {is_pointer ? "&" : "", element}));
  p.loop("1", "n",
         format(p.one_of("a[i]$ += @0;", "a[i]$ = @0 + 1;", "if (a[i]$ >= @0) a[i]$ = 0;"),
                {is_pointer ? "*value" : "value"}));
}

void bound_in_array(Program& p) {
  p.store("whole", "n + 1", integers);
  p.view({"a", "whole", "0", p.one_of("n", "n + 1"), writes | integers | irregular});
  const std::string element = p.faulty ? p.one_of("0", "k", "n / 2") : "n";
  p.set_up(format("whole_store[@0] = n;", {element}));
  p.parameter("const int&", "count", format("whole_store[@0]", {element}));
  p.loop_with(p.one_of("for (int i = 0; i < count; i++)", "for (int i = 0; i + 1 <= count; i += 1)",
                       "for (int i = 0; i < n && i < count; i++)"),
              {"i"}, p.one_of("a[i] = n / 2;", "a[i] /= 2;"));
}

void reduction_in_array(Program& p) {
  p.store("whole", "n + 1");
  const bool is_written = p.dice.one_in(2);
  p.view({"a", "whole", "0", p.one_of("n", "n + 1"), is_written ? writes : reads});
  p.parameter("T&", "total",
              format("whole_store[@0]$", {p.faulty ? p.one_of("1", "n / 2", "n - 1") : p.one_of("0", "n")}));
  p.loop("1", "n",
         p.one_of("total += a[i]$;", "total = std::max<T>(total, a[i]$ + 1);", "total = a[i]$ + 1;") +
             (is_written ? "\na[i]$ = 2;" : ""));
}

void two_variables(Program& p) {
  p.array("x", "n");
  p.array("y", "n", writes);
  p.variable("total");
  p.variable("spare");
  p.parameter("T&", "other", p.faulty ? "total" : "spare");
  p.loop("0", "n",
         p.one_of("total += x[i]$;\nother += 1;", "total += x[i]$;\ny[i]$ = other;",
                  "total += x[i]$;\nother = std::max(other, x[i]$);", "total = x[i]$;\ny[i]$ = other;",
                  "other = x[i]$;\ntotal += other;"));
}

}  // namespace

std::vector<Kind> alias_kinds() {
  return {{"input_and_output", input_and_output},     {"two_outputs", two_outputs},
          {"stencil_in_place", stencil_in_place},     {"interleaved", interleaved},
          {"shared_inputs", shared_inputs},           {"tally_of_itself", tally_of_itself},
          {"value_in_array", value_in_array},         {"bound_in_array", bound_in_array},
          {"reduction_in_array", reduction_in_array}, {"two_variables", two_variables}};
}

}  // namespace faults
