// _OPENMP is defined for the loop's code, as the compiler gets -fopenmp.
#include "gpu_parallelize.h"
#include <cstdio>
#pragma plan common begin
#ifdef _OPENMP
#include <omp.h>
#else
#define omp_get_max_threads() 1
#endif
double rate(double x) { return 2 * x; }
#pragma plan common end
int main() {
  double r[4];
  vectorized(NULL, 1024) gpu<int i, _global double r[4]>
  for (int i = 0; i < 4; i++) r[i] = rate(i);
  printf("%g %g %g %g\n", r[0], r[1], r[2], r[3]);
}
