// An unsigned length wraps after the point where the serial loop gives up.
// ERROR: this wraps around
#include "gpu_parallelize.h"
#include <cstdio>
#include <vector>
int main() {
  std::vector<unsigned> d = {5, 5, 20, 0xFFFFFFF0u}; unsigned best = 1000;
  vectorized(NULL, 1024) gpu<int i, _global const std::vector<unsigned> d, reduction(min) unsigned best>
  for (int i = 0; i < 2; i++) {
    unsigned length = 0;
    for (int k = 0; k < 2; k++) { length += d[i * 2 + k]; if (length >= best) break; }
    if (length < best) best = length;
  }
  printf("%u\n", best);
}
