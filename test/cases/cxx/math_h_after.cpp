// abs(float) means what the headers above the function make it mean.
#include "gpu_parallelize.h"
#include <cstdio>
#include <cmath>
#include <cstdlib>
#pragma plan common begin
inline float mag(float x) { return abs(x); }
#pragma plan common end
#include <math.h>
int main() {
  float o[1];
  vectorized(NULL, 1024) gpu<int i, _global float o[1]>
  for (int i = 0; i < 1; i++) o[i] = mag(-2.5f + i);
  printf("%g\n", o[0]);
}
