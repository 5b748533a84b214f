// Each of these must stop the compiler, which names the line.
#include <vector>

#include "gpu_parallelize.h"

void mismatches(long wide, double* doubles, const int* constants, int* pointer, std::vector<long> longs) {
  vectorized(NULL, 1) gpu<int i, int wide, _global int pointer[4]>
  for (int i = 0; i < 4; i++) pointer[i] = wide;

  vectorized(NULL, 1) gpu<int i, _global float doubles[4]>
  for (int i = 0; i < 4; i++) doubles[i] = 0;

  vectorized(NULL, 1) gpu<int i, _global int constants[4], _global int pointer[]>
  for (int i = 0; i < 4; i++) constants[i] = pointer[i];

  vectorized(NULL, 1) gpu<int i, _global std::vector<int> longs>
  for (unsigned i = 0; i < 4; i++) longs[i] = 0;

  vectorized(NULL, 1) gpu<int i, _global double doubles[4]>
  for (int i = 0; i < 4; i++) {
    const double half = doubles[i] / 2;
    doubles[i] = half % 2;
  }
}
