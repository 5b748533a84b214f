// The host reads what a loop wrote in a resident array, without to_host().
#include "gpu_parallelize.h"
#include <cstdio>
#include <vector>
#include <gpupp/resident.h>
int main() {
  std::vector<int> u(1000, 0); gpupp::resident keep(u);
  vectorized(NULL, 1024) gpu<int i, _global std::vector<int> u>
  for (int i = 0; i < 1000; i++) u[i] += 1;
  printf("%d\n", u[5]);
}
