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
int scaled(int x) { return 100 * x; }
int square(int x) { return x * x; }
int apply_twice(const Rule& rule, int x) { return rule.apply(rule.apply(x)); }

struct Table::Impl {
  int scale = 10;
  std::vector<int> entries = {1, 2, 3, 4};
};

Table::Table() : impl_(std::make_unique<Impl>()) {}
Table::~Table() = default;
int Table::entry(int x) const { return impl_->scale * impl_->entries[x]; }

template <class T>
T Link<T>::total() const {
  return value + (next != nullptr ? next->total() : 0);
}
template struct Link<int>;

std::vector<short> Series::offsets = {100, 200};

Series::Series() {
  static Link<int> last = {2, nullptr}, first = {1, &last};
  constants = &first;
  add(new Multiple<3>);
}
Series::~Series() = default;
void Series::add(Term* term) { terms.emplace_back(term); }

int Series::at(int x) const {
  int sum = offsets[x % offsets.size()];
  for (const auto& term : terms) sum += term->at(x);
  return sum;
}
