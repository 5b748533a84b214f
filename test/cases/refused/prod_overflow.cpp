// The serial product overflows, though its factors cancel.
// ERROR: the factors of 'p' overflow
#include "gpu_parallelize.h"
#include <cstdio>
int main() {
  double p = 1e300;
  vectorized(NULL, 1024) gpu<int i, reduction(*) double p>
  for (int i = 0; i < 400; i++) p *= i < 200 ? 10 : 0.1;
  printf("%g\n", p);
}
