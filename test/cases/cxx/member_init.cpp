// A default member initialiser may use an earlier member.
#include "gpu_parallelize.h"
#include <cstdio>
#pragma plan common begin
struct Grid { double length = 2, half = length / 2; };
#pragma plan common end
int main() { double o[1];
  vectorized(NULL, 1024) gpu<int i, _global double o[1]>
  for (int i = 0; i < 1; i++) { Grid g; o[i] = g.half; }
  printf("%g\n", o[0]); }
