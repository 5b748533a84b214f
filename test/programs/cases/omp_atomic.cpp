// No update under "#pragma omp atomic" is lost.
#include <cstdio>
#include "gpu_parallelize.h"
int main() {
  double bins[2] = {0, 0};
  vectorized(NULL, 1024) gpu<int i, _global double bins[]>
  for (int i = 0; i < 1000000; i++) {
    unsigned s = i;
    for (int k = 0; k < 64; k++) {
      s = s * 1664525u + 1013904223u;
      #pragma omp atomic
      bins[s >> 31] += 1;
    }
  }
  printf("%.0f\n", bins[0] + bins[1]);
}
