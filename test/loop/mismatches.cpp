// Each of these must stop the compiler, which names the line.
#include <vector>

#include "gpu_parallelize.h"

void mismatches(double* doubles, int* pointer, std::vector<long> longs, int columns) {
  gpu<_global float doubles[4]>
  for (int i = 0; i < 4; i++) doubles[i] = 0;

  gpu<_global int pointer[]>
  for (int i = 0; i < 4; i++) pointer[i] = 1;

  gpu<_global std::vector<int> longs>
  for (int i = 0; i < 4; i++) longs[i] = 0;

  int grid[4][4];
  gpu<_global int grid[4][columns]>
  for (int i = 0; i < 4; i++) grid[i][0] = i;
}
