// What the rules tell the runtime about a hot loop. CMakeLists.txt has the expectations, in this order.
#include <vector>

#include "gpu_parallelize.h"

namespace {

unsigned next(unsigned& seed) { return (seed = seed * 1664525U + 1013904223U) >> 16; }

// NOLINTNEXTLINE(misc-no-recursion): that is the point.
float bounce(unsigned seed) {
  const auto gain = static_cast<float>(next(seed) % 9);
  return gain == 0 ? 1 : gain - bounce(seed) / gain;
}

}  // namespace

/// A short search beside the hot loop is no obstacle, and lanes that wait for memory may be many.
void look_up(const std::vector<float>& table, std::vector<float>& out, int n) {
  gpu for (int i = 0; i < n; i++) {
    unsigned seed = i;
    int kind = 0;
    while (kind < 12 && next(seed) % 7 != 0) kind++;
    float sum = 0;
    for (unsigned left = next(seed) % 1000 + kind; left > 0; left--) sum = sum / table[next(seed)] + 1;
    out[i] = sum;
  }
}

/// Lanes in a light recursion wait long for each other.
void recurse(std::vector<float>& out, int n) { gpu for (int i = 0; i < n; i++) out[i] = bounce(i); }
