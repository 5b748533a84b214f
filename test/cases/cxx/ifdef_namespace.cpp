// A namespace under a false #ifdef does not hide an overload.
#include "gpu_parallelize.h"
#include <cstdio>
#pragma plan common begin
double rate(double x) { return x; }
#ifdef GENERATE_DOCS
namespace model {
#endif
double rate(int x) { return 2 * x; }
#ifdef GENERATE_DOCS
}
#endif
#pragma plan common end
int main() {
  double r[4];
  vectorized(NULL, 1024) gpu<int i, _global double r[4]>
  for (int i = 0; i < 4; i++) r[i] = rate(i);
  printf("%g %g %g %g\n", r[0], r[1], r[2], r[3]);
}
