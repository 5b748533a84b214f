// pow, sqrt and polar of std::complex.
#include "gpu_parallelize.h"
#include <cstdio>
#include <complex>
int main() { const int n = 4; std::complex<double> z[n];
  vectorized(NULL, 64) gpu<int i, _global std::complex<double> z[n]>
  for (int i = 0; i < n; i++) z[i] = std::pow(std::complex<double>(i, 1), 2) + std::sqrt(std::complex<double>(-4, 0)) + std::polar(1.0, 0.0);
  printf("%.3f %.3f\n", z[3].real(), z[3].imag()); }
