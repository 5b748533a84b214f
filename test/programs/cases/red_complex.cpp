// A complex number is a reduction, and an array of them a tally.
#include "gpu_parallelize.h"
#include <cstdio>
#include <complex>
int main() { std::complex<double> s{1, 1}; int n = 100;
  vectorized(NULL, 64) gpu<int i, reduction(+) std::complex<double> s>
  for (int i = 0; i < n; i++) s += std::complex<double>(i, -i);
  printf("%g %g\n", s.real(), s.imag());
  std::complex<double> bins[3] = {1, 1, 1};
  gpu for (int i = 0; i < n; i++) bins[i % 3] += std::complex<double>(i, -i);
  printf("%g %g\n", bins[1].real(), bins[1].imag()); }
