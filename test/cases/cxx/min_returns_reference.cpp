// std::min gives a reference.
#include "gpu_parallelize.h"
#include <cstdio>
#include <algorithm>
int main() { int o[1];
  vectorized(NULL, 1024) gpu<int i, _global int o[1]>
  for (int i = 0; i < 1; i++) { int a = 1, b = 2; const int& m = std::min(a, b); a = 7; o[i] = m; }
  printf("%d\n", o[0]); }
