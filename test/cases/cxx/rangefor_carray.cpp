// A range-for in the body, over a C array from outside.
#include "gpu_parallelize.h"
#include <cstdio>
int main() { int w[3] = {1, 2, 3}; int o[4];
  vectorized(NULL, 1024) gpu<int i, _global const int w[3], _global int o[4]>
  for (int i = 0; i < 4; i++) { int s = 0; for (int v : w) s += v; o[i] = s; }
  printf("%d\n", o[0]); }
