// A changed rounding mode holds in the loop.
#include "gpu_parallelize.h"
#include <cstdio>
#include <cfenv>
#include <cmath>
int main() { double x[1] = {2.5}, o[1]; std::fesetround(FE_UPWARD);
  vectorized(NULL, 1024) gpu<int i, _global const double x[1], _global double o[1]>
  for (int i = 0; i < 1; i++) o[i] = std::nearbyint(x[i]);
  printf("%g\n", o[0]); }
