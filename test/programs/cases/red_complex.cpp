// A complex number is a reduction.
#include "gpu_parallelize.h"
#include <cstdio>
#include <complex>
int main() { std::complex<double> s{1, 1}; int n = 100;
  vectorized(NULL, 64) gpu<int i, reduction(+) std::complex<double> s>
  for (int i = 0; i < n; i++) s += std::complex<double>(i, -i);
  printf("%g %g\n", s.real(), s.imag()); }
