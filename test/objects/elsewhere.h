#pragma once

struct Rule {
  virtual ~Rule();
  [[nodiscard]] virtual int apply(int x) const = 0;
};

struct Doubling : Rule {
  [[nodiscard]] int apply(int x) const override;
};

const Rule& own_rule();
int square(int x);
int apply_twice(const Rule& rule, int x);
