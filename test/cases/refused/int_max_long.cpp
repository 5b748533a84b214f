// An int maximum of long candidates.
// ERROR: 'best' may carry a value
#include "gpu_parallelize.h"
#include <cstdio>
#include <vector>
int main() {
  std::vector<long> v(1000, 5); v[10] = (1L << 32) + 1000; v[20] = (1L << 32) + 7; int best = 0;
  vectorized(NULL, 1024) gpu<int i, _global const std::vector<long> v, reduction(max) int best>
  for (int i = 0; i < 1000; i++) if (v[i] > best) best = v[i];
  printf("%d\n", best);
}
