// A local array of 160 KB.
#include "gpu_parallelize.h"
#include <cstdio>
#include <vector>
int main() { std::vector<double> o(4096);
  vectorized(NULL, 1024) gpu<int i, _global std::vector<double> o>
  for (int i = 0; i < 4096; i++) { double w[20000]; for (int k = 0; k < 20000; k++) w[k] = k + i; double s = 0; for (int k = 0; k < 20000; k++) s += w[(k * 7 + i) % 20000]; o[i] = s; }
  printf("%g\n", o[4095]); }
