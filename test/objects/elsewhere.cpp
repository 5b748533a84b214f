// Virtual calls and function pointers lead from this file to another, and back.
#include "elsewhere.h"

#include <cstring>
#include <vector>

#include "gpu_parallelize.h"

struct Successor : Rule {
  [[nodiscard]] int apply(int x) const override { return x + 1; }
};

namespace {
struct Own : Rule {
  [[nodiscard]] int apply(int x) const override { return x; }
};
}  // namespace

// elsewhere_code.cpp replaces it.
__attribute__((weak)) int scaled(int /*x*/) { return 0; }

constexpr int unseen = 1000;

static const Rule& local_rule() {
  struct Local : Rule {
    [[nodiscard]] int apply(int x) const override { return 10 * x; }
  };
  static const Local rule;
  return rule;
}

static int halve(int x) { return x / 2; }

// The classes and functions of other files have the same names, and must not pass for this one's.
bool tells_namesakes_apart() {
  const Own own;
  std::vector<const Rule*> rules = {&own, &local_rule()};
  int (*step)(int) = halve;
  const auto total = [&] {
    int sum = 0;
    try {
      gpu for (const Rule* rule : rules) sum += rule->apply(step(6));
    } catch (const gpupp::error& error) {
      return std::strstr(error.what(), "has not seen") != nullptr ? unseen : 0;
    }
    return sum;
  };
  if (total() != 33) return false;
  step = unseen_halving();
  if (total() != unseen) return false;
  step = halve;
  for (const Rule* other : {&own_rule(), &unseen_rule(true), &unseen_rule(false)}) {
    rules = {other};
    if (total() != unseen) return false;
  }
  return true;
}

bool uses_the_others_types() {
  struct Squared : Term {
    [[nodiscard]] int at(int x) const override { return x * x; }
  };
  Series series;
  series.add(new Squared);
  const Shape* shapes[] = {&shape_of(4), &shape_of(6)};
  int sum = 0, area = 0;
  gpu for (int i = 0; i < 4; i++) {
    sum += series.at(i) + series.constants->total();
    area += shapes[i % 2]->area();
  }
  return sum == 644 && area == 56;
}

int main() {
  const Doubling doubling;
  const Successor successor;
  const std::vector<const Rule*> rules = {&doubling, &successor};
  int (*step)(int) = square;
  const Table table;
  int sum = 0, twice = 0;
  gpu for (int i = 0; i < 4; i++) sum += rules[i % 2]->apply(i) + step(i) + scaled(i);
  gpu for (int i = 0; i < 4; i++) twice += apply_twice(*rules[i % 2], i) + table.entry(i);
  return sum == 624 && twice == 116 && tells_namesakes_apart() && uses_the_others_types() ? 0 : 1;
}
