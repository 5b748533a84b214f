// sum[0] += x[i] loses no term.
#include "gpu_parallelize.h"
#include <cstdio>
#include <vector>
int main() {
  const int n = 4000000; std::vector<int> x(n, 1); int sum[1] = {0};
  vectorized(NULL, 1024) gpu<int i, _global const std::vector<int> x, _global int sum[1]>
  for (int i = 0; i < n; i++) sum[0] += x[i];
  printf("%d\n", sum[0]);
}
