// Procedures and a loop that ask for different abilities, for conditions.sh. It prints the outcome of each.
#include <gpupp/procedure.h>

#include <cstdio>
#include <random>

#include "gpu_parallelize.h"

using gpupp::detail::Placement;
using gpupp::detail::range;

template <class Run>
static void tell(const char* name, const Run& run) try {
  std::printf("%s: %g\n", name, static_cast<double>(run()));
} catch (const gpupp::error& failure) {
  std::printf("%s: %s\n", name, failure.what());
}

template <class T>
static T tally() {
  T total = 0;
  reenterable static Tally(_range int i, _global(1) _atomics T* total) plan_types(number = T) plan_device {
#ifdef __GPU__
#include <gpupp/atomic.cl>
#endif
  } {
#ifdef __GPU__
    gpupp_atomic_add(total, (number)i);
#endif
  }
  Tally(Placement(), range(0, 5), &total);
  return total;
}

#line 1 "double-pendulum/double.cpp"
static float halves() {
  float sum = 0;
  reenterable static Sum(_range int i, _fold(+) float& sum) { sum += 0.5f; }
  Sum(Placement(), range(0, 5), sum);
  return sum;
}

static float quarters() {
  float sum = 0;
  reenterable static Sum(_range int i, _fold(+) float& sum) { sum += (double)i / 4; }
  Sum(Placement(), range(0, 5), sum);
  return sum;
}

// The library scales its numbers by a long double.
static int draws() {
  int within = 0;
  gpu for (int i = 0; i < 5; i++) {
    gpupp::random_engine random(1, i);
    within += std::uniform_real_distribution<float>(0, 1)(random) < 1;
  }
  return within;
}

int main() {
  tell("draws", draws);
  tell("float", halves);
  tell("double", quarters);
  tell("int tally", tally<int>);
  tell("long tally", tally<long>);
}
