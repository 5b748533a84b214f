// ilogb(NaN) and exp(complex(1000, 0)) are the host's.
#include "gpu_parallelize.h"
#include <cstdio>
#include <cmath>
#include <complex>
int main() { double o[2], nan = NAN;
  vectorized(NULL, 1024) gpu<int i, double nan, _global double o[2]>
  for (int i = 0; i < 1; i++) { o[0] = std::ilogb(nan); o[1] = std::exp(std::complex<double>(1000 + i, 0)).imag(); }
  printf("%.0f\n%g\n", o[0], o[1]); }
