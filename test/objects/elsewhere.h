#pragma once

#include <memory>

struct Rule {
  virtual ~Rule();
  [[nodiscard]] virtual int apply(int x) const = 0;
};

struct Doubling : Rule {
  [[nodiscard]] int apply(int x) const override;
};

class Table {
 public:
  Table();
  ~Table();
  [[nodiscard]] int entry(int x) const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

const Rule& own_rule();
int square(int x);
int apply_twice(const Rule& rule, int x);

// gpupp does not read namesakes.cpp.
const Rule& unseen_rule(bool is_local);
int (*unseen_halving())(int);
