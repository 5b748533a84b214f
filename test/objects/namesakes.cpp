#include "elsewhere.h"

namespace {
struct Own : Rule {
  [[nodiscard]] int apply(int x) const override { return x + 100; }
};
}  // namespace

static const Rule& local_rule() {
  struct Local : Rule {
    [[nodiscard]] int apply(int x) const override { return x + 200; }
  };
  static const Local rule;
  return rule;
}

static int halve(int x) { return x >> 2; }

const Rule& unseen_rule(bool is_local) {
  static const Own rule;
  return is_local ? local_rule() : rule;
}

int (*unseen_halving())(int) { return halve; }
