// A NaN replaces a minimum.
// ERROR: a NaN has replaced 'b'
#include "gpu_parallelize.h"
#include <cstdio>
#include <vector>
#include <algorithm>
#include <cmath>
int main() {
  std::vector<double> v(1000, 5); v[3] = 1; v[10] = NAN; v[900] = 2; double a = 100, b = 100, c = 100, d = NAN, e = 0;
  vectorized(NULL, 1024) gpu<int i, _global const std::vector<double> v, reduction(min) double a, reduction(min) double b, reduction(min) double c, reduction(min) double d, reduction(max) double e>
  for (int i = 0; i < 1000; i++) { a = std::min(a, v[i]); b = std::min(v[i], b); c = c < v[i] ? c : v[i]; if (v[i] < d) d = v[i]; e = std::max(v[i], e); }
  printf("%g\n%g\n%g\n%g\n%g\n", a, b, c, d, e);
}
