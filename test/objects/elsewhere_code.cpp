#include "elsewhere.h"

Rule::~Rule() = default;
int Doubling::apply(int x) const { return 2 * x; }
int square(int x) { return x * x; }
int apply_twice(const Rule& rule, int x) { return rule.apply(rule.apply(x)); }
