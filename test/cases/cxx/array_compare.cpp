// Two std::array objects compare by their elements.
#include "gpu_parallelize.h"
#include <cstdio>
#include <array>
int main() {
  std::array<int, 2> a = {1, 2}, b = {1, 2}; int o[1];
  vectorized(NULL, 1024) gpu<int i, _global const std::array<int, 2> a, _global const std::array<int, 2> b, _global int o[1]>
  for (int i = 0; i < 1; i++) o[i] = a == b;
  printf("%d\n", o[0]);
}
