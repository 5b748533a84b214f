// A loop sees what the host wrote in a resident array, without to_device().
#include "gpu_parallelize.h"
#include <cstdio>
#include <vector>
#include <gpupp/resident.h>
int main() {
  std::vector<int> u(1000, 0);
  { gpupp::resident keep(u);
    for (int step = 0; step < 3; step++) {
      u[0] = 100;
      vectorized(NULL, 1024) gpu<int i, _global std::vector<int> u>
      for (int i = 0; i < 1000; i++) u[i] += 1;
    } }
  printf("%d\n", u[0]);
}
