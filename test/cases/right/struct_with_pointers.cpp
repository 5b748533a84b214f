// A struct that views an array.
#include <cstdio>
#include "gpu_parallelize.h"
#pragma plan common begin
struct Table { const double* values; int n; };
inline double at(Table t, int i) { return t.values[i % t.n]; }
#pragma plan common end
int main() {
  double v[3] = {1, 2, 3}, sum = 0;
  Table t{v, 3};
  vectorized(NULL, 1024) gpu<int i, Table t, reduction(+) double sum>
  for (int i = 0; i < 6; i++) sum += at(t, i);
  printf("%g\n", sum);
}
