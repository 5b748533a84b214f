// to_device() after a write of one element keeps the device's results in the others.
#include "gpu_parallelize.h"
#include <cstdio>
#include <vector>
#include <gpupp/resident.h>
int main() { std::vector<int> u(1000, 0);
  { gpupp::resident keep(u);
    for (int step = 0; step < 3; step++) {
      vectorized(NULL, 1024) gpu<int i, _global std::vector<int> u>
      for (int i = 0; i < 1000; i++) u[i] += 1;
      u[0] = 0; keep.to_device();
    } }
  printf("%d\n", u[5]); }
