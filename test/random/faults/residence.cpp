// Host code that uses a resident array between loops, without to_host() and to_device() or with them.
#include "program.h"

namespace faults {
namespace {

using generator::annotated_only;

std::string some_element(Program& p) { return p.one_of("0", "n - 1", "n / 2", "run.below(n)"); }

std::string host_read(Program& p, const std::string& store) {
  return format(p.one_of("run.record(@0_store + @1, 1);", "run.record(@0_store, n);",
                         "const std::vector<E> copy(@0_store, @0_store + n);\nrun.record(copy.data(), n);"),
                {store, some_element(p)});
}

std::string host_write(Program& p, const std::string& store) {
  return format(
      p.one_of("@0_store[@1]$ = 42;", "@0_store[@1]$ += 1;", "run.fill(@0_store, n);",
               "std::memset(@0_store + n / 3, 0, n / 2 * sizeof(E));", "@0_store[0] = @0_store[n - 1];",
               "std::memmove(@0_store, @0_store + 1, (n - 1) * sizeof(E));",
               "for (int j = 0; j < n; j += 1500) @0_store[j]$ = round;"),
      {store, some_element(p)});
}

void loop_with_host_code(Program& p, const std::string& store, const std::string& code) {
  const std::string body = p.one_of("a[i]$ += x[i]$;", "a[i]$ = x[i]$ + 1;", "if (x[i]$ > 50) a[i]$++;",
                                    "a[to[i]]$ += x[i]$;", "a[i]$ += x[to[i]]$;", "a[to[i]] = x[i];");
  p.permutation("to");
  p.array("a", "n", writes | irregular);
  p.array("x", "n", irregular);
  p.keep_resident(store);
  p.loop(p.one_of("0", "0", "n / 3"), p.one_of("n", "n", "n - k"), body);
  const std::string fetch = annotated_only(format("keep_@0.to_host();", {store}));
  const std::string send = annotated_only(format("keep_@0.to_device();", {store}));
  const int omission = p.faulty ? p.dice.below(4) : -1;
  p.between_rounds(format("if (@0) {\n@1@2\n@3}\n",
                          {p.one_of("true", "round % 2 == 0", "round == 2"), omission < 1 ? fetch : "", code,
                           omission == -1 || omission == 1 ? send : ""}));
}

void read_output(Program& p) { loop_with_host_code(p, "a", host_read(p, "a")); }
void write_output(Program& p) { loop_with_host_code(p, "a", host_write(p, "a")); }
void write_input(Program& p) { loop_with_host_code(p, "x", host_write(p, "x")); }
void feed_back(Program& p) {
  loop_with_host_code(
      p, p.one_of("a", "x"),
      p.one_of("std::swap_ranges(a_store, a_store + n, x_store);", "x_store[n / 2] = a_store[n / 2];"));
}

}  // namespace

std::vector<Kind> residence_kinds() {
  return {{"read_output", read_output},
          {"write_output", write_output},
          {"write_input", write_input},
          {"feed_back", feed_back}};
}

}  // namespace faults
