// The first iteration reads before the stated elements.
// ERROR: the loop uses u[-1]
#include "gpu_parallelize.h"
#include <cstdio>
#include <vector>
int main() {
  std::vector<int> g(1026, 3), d(1024); const int* u = g.data() + 1; int n = 1024;
  vectorized(NULL, 1024) gpu<int i, _global const int u[n], _global std::vector<int> d>
  for (int i = 0; i < n; i++) d[i] = u[i - 1] + u[i];
  printf("%d\n", d[0]);
}
