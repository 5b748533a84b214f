// A copy of a listed std::vector is the iteration's own.
#include "gpu_parallelize.h"
#include <cstdio>
#include <vector>
int main() {
  std::vector<int> base = {1, 2, 3, 4}; int o[4];
  vectorized(NULL, 1024) gpu<int i, _global std::vector<int> base, _global int o[4]>
  for (int i = 0; i < 4; i++) { auto t = base; t[i] = 0; o[i] = t[0] + t[1] + t[2] + t[3]; }
  printf("%d %d %d %d | %d\n", o[0], o[1], o[2], o[3], base[0]);
}
