// A copy of a resident vector, taken while its keeper lives, has the loop's results.
#include "gpu_parallelize.h"
#include <cstdio>
#include <vector>
#include <gpupp/resident.h>
struct Result { std::vector<int> u; int steps; };
Result solve() {
  std::vector<int> u(1000, 0); gpupp::resident keep(u);
  vectorized(NULL, 1024) gpu<int i, _global std::vector<int> u>
  for (int i = 0; i < 1000; i++) u[i] += 1;
  return {u, 1};
}
int main() { printf("%d\n", solve().u[5]); }
