// Iterations write different bits of a listed std::vector<bool>.
#include "gpu_parallelize.h"
#include <cstdio>
#include <vector>
int main() {
  std::vector<bool> v(100);
  vectorized(NULL, 1024) gpu<int i, _global std::vector<bool> v>
  for (int i = 0; i < 100; i++) v[i] = i % 2;
  printf("%d\n", (int)v[1]);
}
