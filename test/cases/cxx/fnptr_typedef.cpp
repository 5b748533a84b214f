// A function pointer, through a typedef.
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
#pragma plan common begin
double sq(double x){return x*x;}
typedef double (*rhs_t)(double);
double ap(rhs_t f,double x){return f(x);}
#pragma plan common end
int main() {
  std::vector<double> r(4);
  vectorized(NULL, 1024) gpu<int i, _global std::vector<double> r>
  for (int i = 0; i < 4; i++) { r[i]=ap(sq,i); }
  printf("%g %g %g %g\n", r[0], r[1], r[2], r[3]);
}
