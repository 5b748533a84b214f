// A template that names its argument's value_type.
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
template<class S> typename S::value_type sum(const S& s){ typename S::value_type t=0; for(auto x:s)t+=x; return t;}
#pragma plan common end
int main() {
  std::vector<double> r(4);
  vectorized(NULL, 1024) gpu<int i, _global std::vector<double> r>
  for (int i = 0; i < 4; i++) { std::array<double,2> s{1.0*i,2}; r[i]=sum(s); }
  printf("%g %g %g %g\n", r[0], r[1], r[2], r[3]);
}
