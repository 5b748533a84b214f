// The copy of a const std::array may be changed.
#include "gpu_parallelize.h"
#include <cstdio>
#include <array>
#include <utility>
int main() { const std::array<int, 4> start = {1, 2, 3, 4}; int o[4];
  vectorized(NULL, 1024) gpu<int i, _global const std::array<int, 4> start, _global int o[4]>
  for (int i = 0; i < 4; i++) { auto tour = start; std::swap(tour[0], tour[i]); o[i] = tour[0] * 10 + tour[1]; }
  printf("%d %d %d %d\n", o[0], o[1], o[2], o[3]); }
