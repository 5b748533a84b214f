#include "elsewhere.h"

#include <vector>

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

struct Table::Impl {
  int scale = 10;
  std::vector<int> entries = {1, 2, 3, 4};
};

Table::Table() : impl_(std::make_unique<Impl>()) {}
Table::~Table() = default;
int Table::entry(int x) const { return impl_->scale * impl_->entries[x]; }
