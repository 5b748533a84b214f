// Virtual calls and function pointers lead from this file to another, and back.
#include "elsewhere.h"

#include <vector>

#include "gpu_parallelize.h"

struct Successor : Rule {
  [[nodiscard]] int apply(int x) const override { return x + 1; }
};

int main() {
  const Doubling doubling;
  const Successor successor;
  const std::vector<const Rule*> rules = {&doubling, &successor};
  int (*step)(int) = square;
  int sum = 0, twice = 0;
  gpu for (int i = 0; i < 4; i++) sum += rules[i % 2]->apply(i) + step(i);
  gpu for (int i = 0; i < 4; i++) twice += apply_twice(*rules[i % 2], i);
  return sum == 24 && twice == 16 ? 0 : 1;
}
