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

// The other file's `Own` has the same name in RTTI, and must not pass for this one.
bool refuses_namesake() {
  const Own own;
  const std::vector<const Rule*> rules = {&own_rule(), &own};
  int sum = 0;
  try {
    gpu for (int i = 0; i < 1; i++) sum += rules[i]->apply(3);
  } catch (const gpupp::error& error) {
    return std::strstr(error.what(), "cannot tell apart; rename one") != nullptr;
  }
  return false;
}

int main() {
  const Doubling doubling;
  const Successor successor;
  const std::vector<const Rule*> rules = {&doubling, &successor};
  int (*step)(int) = square;
  int sum = 0, twice = 0;
  gpu for (int i = 0; i < 4; i++) sum += rules[i % 2]->apply(i) + step(i);
  gpu for (int i = 0; i < 4; i++) twice += apply_twice(*rules[i % 2], i);
  return sum == 24 && twice == 16 && refuses_namesake() ? 0 : 1;
}
