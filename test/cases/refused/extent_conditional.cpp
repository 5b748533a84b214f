// A write under a condition passes the stated size.
// ERROR: outside its size of 128
#include "gpu_parallelize.h"
#include <cstdio>
#include <vector>
int main() {
  int n = 256, m = 128; std::vector<int> ys(n, 0); int* y = ys.data();
  vectorized(NULL, 1024) gpu<int i, _global int y[m]>
  for (int i = 0; i < n; i++) if (i % 2) y[i] = 1;
  int s = 0; for (int v : ys) s += v; printf("%d\n", s);
}
