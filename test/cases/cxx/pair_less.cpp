// std::pair has its comparisons.
#include "gpu_parallelize.h"
#include <cstdio>
#include <utility>
int main() { int o[1];
  vectorized(NULL, 1024) gpu<int i, _global int o[1]>
  for (int i = 0; i < 1; i++) { std::pair<int, int> p{1, 2}, q{1, 3}; o[i] = p < q; }
  printf("%d\n", o[0]); }
