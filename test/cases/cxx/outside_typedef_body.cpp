// A typedef outside a common block counts.
#include "gpu_parallelize.h"
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <functional>
#include <iostream>
#include <numeric>
#include <tuple>
#include <vector>
typedef double real;
#pragma plan common begin

#pragma plan common end
int main() {
  std::vector<double> r(4);
  vectorized(NULL, 1024) gpu<int i, _global std::vector<double> r>
  for (int i = 0; i < 4; i++) { real x=i; r[i]=x*x; }
  printf("%g %g %g %g\n", r[0], r[1], r[2], r[3]);
}
