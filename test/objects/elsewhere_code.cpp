#include "elsewhere.h"

namespace {
struct Own : Rule {
  [[nodiscard]] int apply(int x) const override { return -x; }
};
}  // namespace

const Rule& own_rule() {
  static const Own rule;
  return rule;
}

Rule::~Rule() = default;
int Doubling::apply(int x) const { return 2 * x; }
int square(int x) { return x * x; }
int apply_twice(const Rule& rule, int x) { return rule.apply(rule.apply(x)); }
