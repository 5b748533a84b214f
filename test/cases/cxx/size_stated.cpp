// A vector that is listed with a size keeps its methods.
#include "gpu_parallelize.h"
#include <cstdio>
#include <vector>
int main() { std::vector<int> a(4, 1); int n = 4; long o[4];
  vectorized(NULL, 1024) gpu<int i, _global const int a[n], _global long o[4]>
  for (int i = 0; i < 4; i++) o[i] = a.size();
  printf("%ld\n", o[0]); }
