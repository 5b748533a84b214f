// Virtual calls and function pointers. calls.stdout is the serial output.
#include <cmath>
#include <cstdio>
#include <functional>
#include <memory>
#include <vector>

#include "gpu_parallelize.h"

namespace {

struct Named {
  virtual ~Named() = default;
  [[nodiscard]] virtual int letter() const { return 1; }
  long padding = 5;
};

struct Term {
  virtual ~Term() = default;
  [[nodiscard]] virtual int at(int x) const = 0;
  virtual void step() { uses++; }
  int uses = 0;
};

struct Number : Term {
  explicit Number(int number) : value(number) {}
  [[nodiscard]] int at(int x) const override { return value + x; }
  int value;
};

struct Same : Number {
  using Number::Number;
  void step() override { value *= 2; }
};

/// Its vector lies where Negation has a raw pointer.
struct Sum : Term {
  [[nodiscard]] int at(int x) const override {
    int sum = 0;
    for (const Term* term : terms) sum += term->at(x);
    return sum;
  }
  std::vector<const Term*> terms;
};

struct Negation : Term {
  explicit Negation(const Term* term) : inner(term) {}
  [[nodiscard]] int at(int x) const override { return -inner->at(x); }
  const Term* inner;
};

struct Countdown : Term {
  [[nodiscard]] int at(int x) const override { return x <= 0 ? 0 : 1 + next->at(x - 3); }
  const Term* next = nullptr;
};

template <int Factor>
struct Scaled : Named, Term {
  [[nodiscard]] int at(int x) const override { return Factor * x + static_cast<int>(padding) + letter(); }
  [[nodiscard]] int letter() const override { return Factor; }
};

int sum_of(const Term& term) {
  int sum = 0;
  gpu for (int i = 0; i < 20; i++) sum += term.at(i);
  return sum;
}

void hierarchy() {
  std::vector<std::unique_ptr<Term>> terms;
  terms.push_back(std::make_unique<Number>(3));
  terms.push_back(std::make_unique<Same>(4));
  terms.push_back(std::make_unique<Scaled<7>>());
  terms.push_back(std::make_unique<Negation>(terms[2].get()));
  Sum all;
  for (const auto& term : terms) all.terms.push_back(term.get());
  all.terms.push_back(terms[1].get());
  Countdown first, second;
  first.next = &second;
  second.next = &first;
  all.terms.push_back(&first);
  std::printf("%d %d\n", sum_of(all), sum_of(*terms[2]));
  gpu for (std::size_t i = 0; i < terms.size(); i++) terms[i]->step();
  std::printf("%d %d %d\n", terms[0]->uses, terms[1]->at(0), terms[2]->uses);

  int sum = 0;
  gpu for (int i = 0; i < 20; i++) {
    const Number own(i);
    const auto made = std::make_shared<Negation>(&own);
    const Term* chosen = i % 3 == 0 ? static_cast<const Term*>(made.get()) : i % 3 == 1 ? &own : terms[i % 4].get();
    sum += chosen->at(2 * i);
  }
  std::printf("%d\n", sum);
}

/// The loop calls a virtual function of its own object, and writes that object's members.
struct Model {
  virtual ~Model() = default;
  [[nodiscard]] virtual int rate(int x) const = 0;
  void run() {
    gpu for (int i = 0; i < count; i++) {
      rates[i] = rate(i);
      total += rates[i];
      if (rates[i] > most) most = rates[i];
    }
    std::printf("%d %d %d\n", rates[4], total, most);
  }
  int count = 10, total = 0, most = 0;
  std::vector<int> rates = std::vector<int>(10);
};

struct Wavy : Model {
  [[nodiscard]] int rate(int x) const override { return x * x % 7; }
};

double twice(double x) { return 2 * x; }
double halve(double x) { return x / 2; }
double descend(double x);
double (*next_step)(double) = descend;
double descend(double x) { return x < 1 ? x : 1 + next_step(x - 1); }

void pointers(double (*given)(double)) {
  const std::vector<double (*)(double)> steps = {twice, halve, descend, std::floor};
  double sum = 0;
  gpu for (int i = 0; i < 20; i++) {
    std::function<double(double)> own = [i](double x) { return x + i; };
    if (i % 2 == 0) own = [](double x) { return -x; };
    sum += steps[i % 4](i + 0.5) + given(i) + own(3);
  }
  std::printf("%g\n", sum);
}

}  // namespace

int main() {
  hierarchy();
  Wavy().run();
  pointers(twice);
  pointers(halve);
}
