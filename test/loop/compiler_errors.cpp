// What only the compiler can see to be wrong.
#include "gpu_parallelize.h"

template <class T>
T halves(int n) {
  T sum = 0;
  vectorized(NULL, 1) gpu<int i, reduction(+) T sum>
  for (int i = 0; i < n; i++) sum += 0.5 * i;
  return sum;
}

int main(int argc, char** /*argv*/) {
  int grid[4][4];
  vectorized(NULL, 1) gpu<int i, _global int grid[4][argc]>
  for (int i = 0; i < 4; i++) grid[i][0] = i;
  return halves<int>(grid[1][0]);
}
