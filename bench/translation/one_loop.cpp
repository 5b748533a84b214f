#include <cmath>
#include <cstdio>
#include <vector>

#include "gpu_parallelize.h"

// Steps of an adaptive integration of y' = -rate * y up to t = 1.
int steps_needed(double rate) {
  double y = 1;
  double t = 0;
  double step = 0.1;
  int steps = 0;
  while (t < 1) {
    const double whole = y * (1 - rate * step);
    const double half = 1 - rate * step / 2;
    const double halves = y * half * half;
    if (fabs(whole - halves) > 1e-4) {
      step /= 2;
    } else {
      y = halves;
      t += step;
      step *= 1.1;
    }
    steps++;
  }
  return steps;
}

int main() {
  const int n = 10000;
  std::vector<double> rates(n);
  std::vector<int> counts(n);
  for (int k = 0; k < n; k++) rates[k] = k % 25 == 0 ? 500 : 1;

  gpu for (int i = 0; i < n; i++) {
    counts[i] = steps_needed(rates[i]);
  }

  long total = 0;
  for (int k = 0; k < n; k++) {
    total += counts[k];
  }
  std::printf("%ld steps\n", total);
  return 0;
}
