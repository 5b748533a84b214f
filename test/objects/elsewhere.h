#pragma once

#include <memory>
#include <vector>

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

// Only elsewhere_code.cpp instantiates these templates, and makes virtual calls of a Term.
template <class T>
struct Link {
  T value;
  Link* next;
  [[nodiscard]] T total() const;
};

struct Term {
  virtual ~Term() = default;
  [[nodiscard]] virtual int at(int x) const = 0;
};

template <int Factor>
struct Multiple : Term {
  [[nodiscard]] int at(int x) const override { return Factor * x; }
};

struct Series {
  Series();
  ~Series();
  void add(Term* term);
  [[nodiscard]] int at(int x) const;

  std::vector<std::unique_ptr<Term>> terms;
  Link<int>* constants;
  static std::vector<short> offsets;
};

// Only elsewhere_factory.cpp has classes that derive from it.
struct Shape {
  virtual ~Shape() = default;
  [[nodiscard]] virtual int area() const = 0;
};

const Shape& shape_of(int corners);

const Rule& own_rule();
int square(int x);
int apply_twice(const Rule& rule, int x);

// gpupp does not read namesakes.cpp.
const Rule& unseen_rule(bool is_local);
int (*unseen_halving())(int);
