// An int under || or && ends as in the serial loop, also from an earlier value other than 0 or 1.
#include "gpu_parallelize.h"
#include <cstdio>
int main() {
  int a = 5, b = 5, c = 0, d = 5, e = 5;
  vectorized(NULL, 1024) gpu<int i, reduction(||) int a, reduction(&&) int b, reduction(||) int d, reduction(&&) int e>
  for (int i = 0; i < 8; i++) { a = a || i > 100; b = b && i < 100; if (i > 100) d = 1; if (i > 100) e = 0; }
  printf("%d %d %d %d\n", a, b, d, e);
}
