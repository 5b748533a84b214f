// hist[b[i]]++ loses no count.
#include "gpu_parallelize.h"
#include <cstdio>
#include <vector>
int main() {
  const int n = 4000000; std::vector<int> b(n); std::vector<double> hist(4, 0);
  for (int i = 0; i < n; i++) b[i] = i % 4;
  for (int r = 0; r < 20; r++) {
    vectorized(NULL, 1024) gpu<int i, _global const std::vector<int> b, _global std::vector<double> hist>
    for (int i = 0; i < n; i++) hist[b[i]]++;
  }
  printf("%.0f\n", hist[0] + hist[1] + hist[2] + hist[3]);
}
