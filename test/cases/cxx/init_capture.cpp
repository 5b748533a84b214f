// A lambda's capture with an initialiser.
#include "gpu_parallelize.h"
#include <cstdio>
int main() { int o[1];
  vectorized(NULL, 1024) gpu<int i, _global int o[1]>
  for (int i = 0; i < 1; i++) { auto f = [k = i + 1](int x) { return k * x; }; o[i] = f(3); }
  printf("%d\n", o[0]); }
