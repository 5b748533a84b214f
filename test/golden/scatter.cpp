// One word, an inferred sum, and a write that only a check can show to be safe.
#include <cstdio>
#include <vector>

#include "gpu_parallelize.h"

int main() {
  const std::vector<int> place = {2, 0, 3, 1};
  std::vector<int> sorted(4);
  long sum = 0;
  gpu for (int i = 0; i < 4; i++) {
    sorted[place[i]] = 10 * i;
    sum += place[i];
  }
  std::printf("%d %d %ld\n", sorted[0], sorted[3], sum);
}
