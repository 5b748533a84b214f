// Calls each function of the manual. One that is left out is unused, which fails the compilation.
#include <cmath>
#include <cstdio>
#include <random>
#include <vector>

#include "gpu_parallelize.h"

namespace {
#include "blocks.h"
}

int main() {
  const int side = 20, n = side * side;
  std::vector<double> values(n), moved(n);
  std::vector<int> place(n);
  for (int i = 0; i < n; i++) {
    place[i] = (7 * i + 3) % n;
    values[i] = place[i] % 128 / 128.0;
  }

  const Summary summary = summarise(values);
  std::printf("%g %g %d\n", summary.sum, summary.least, summary.where);
  for (const int count : summary.bins) std::printf("%d\n", count);

  std::printf("%a\n", dot(values.data(), values.data(), n));

  scatter(values.data(), place.data(), moved.data(), n);
  diffuse(values, side, 5);
  for (int i = 0; i < n; i++) std::printf("%a %a\n", moved[i], values[i]);

  std::printf("%g\n", estimate_pi(10000));
}
