// A vector of std::pair.
#include "gpu_parallelize.h"
#include <cstdio>
#include <utility>
#include <vector>
int main() {
  int n = 4;
  std::vector<std::pair<int, int>> edges{{0, 1}, {1, 3}, {2, 7}, {3, 9}};
  std::vector<int> span(n);
  vectorized(NULL, 64) gpu<int i, _global const std::pair<int, int> edges[n], _global int span[n]>
  for (int i = 0; i < n; i++) span[i] = edges[i].second - edges[i].first;
  printf("%d\n", span[3]);
}
