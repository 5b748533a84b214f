// std::gcd of a negative int and an unsigned.
#include "gpu_parallelize.h"
#include <cstdio>
#include <numeric>
int main() { long o[1];
  vectorized(NULL, 1024) gpu<int i, _global long o[1]>
  for (int i = 0; i < 1; i++) o[i] = std::gcd(i - 12, 18u);
  printf("%ld\n", o[0]); }
