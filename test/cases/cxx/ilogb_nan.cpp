// ilogb of a NaN is the host's.
#include "gpu_parallelize.h"
#include <cmath>
#include <cstdio>
int main() {
  float x[1] = {NAN};
  int e[1];
  vectorized(NULL, 64) gpu<int i, _global const float x[1], _global int e[1]>
  for (int i = 0; i < 1; i++) e[i] = std::ilogb(x[i]);
  printf("%d\n", e[0] == FP_ILOGBNAN);
}
