// A header that runs on the host, a _local array, scratch and a reduction.
#include <cstdio>

#include "gpu_parallelize.h"

int main() {
  long powers[2 * 6];
  long sum = 0, square;
  int v;
  vectorized(NULL, 8) gpu<int v, long square, _local long powers[2], reduction(+) long sum>
  for (v = 1; v < 50; v *= 2) {
    square = v * v;
    powers[0] = square;
    powers[1] = square * v;
    sum += square;
  }
  std::printf("%ld %ld %ld %d\n", powers[2], powers[11], sum, v);
}
