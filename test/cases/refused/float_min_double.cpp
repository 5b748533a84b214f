// The place of a float minimum of double candidates.
// ERROR: depends on the value that other iterations have left in 'best'
#include "gpu_parallelize.h"
#include <cstdio>
#include <vector>
int main() {
  std::vector<double> v(1000, 0.1); float best = 1e30f; int where = -1;
  vectorized(NULL, 1024) gpu<int i, _global const std::vector<double> v, reduction(min) float best, reduction(at best) int where>
  for (int i = 0; i < 1000; i++) if (v[i] < best) { best = v[i]; where = i; }
  printf("%g %d\n", best, where);
}
