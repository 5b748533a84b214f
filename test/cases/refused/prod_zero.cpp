// The factors overflow, though the serial product does not.
// ERROR: the factors of 'p' overflow
#include "gpu_parallelize.h"
#include <cstdio>
int main() {
  double p = 0, q = 1e-300; 
  vectorized(NULL, 1024) gpu<int i, reduction(*) double p, reduction(*) double q>
  for (int i = 0; i < 400; i++) { p *= 10; q *= 10; }
  printf("%g\n%.6g\n", p, q);
}
