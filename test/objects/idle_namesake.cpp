// A class without objects must not stand for its namesake in another file, also when the linker joins the two.
#include <cstring>
#include <vector>

#include "elsewhere.h"
#include "gpu_parallelize.h"

Rule::~Rule() = default;

static const Rule& local_rule() {
  struct Local : Rule {
    [[nodiscard]] int apply(int x) const override { return -x; }
  };
  return unseen_rule(true);
}

int main() {
  const std::vector<const Rule*> rules = {&local_rule()};
  int sum = 0;
  try {
    gpu for (const Rule* rule : rules) sum += rule->apply(1);
  } catch (const gpupp::error& error) {
    return std::strstr(error.what(), "has not seen") != nullptr ? 0 : 1;
  }
  return sum == 201 ? 0 : 1;
}
