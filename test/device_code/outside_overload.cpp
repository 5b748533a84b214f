#include "gpu_parallelize.h"

#pragma plan common begin
inline int kind(double) { return 1; }
#pragma plan common end
inline int kind(float) { return 2; }

void run(int* a) {
  vectorized(NULL, 8) gpu<int i, _global int a[4]>
  for (int i = 0; i < 4; ++i) {
    a[i] = kind(0.5);
    a[i] += kind(0.5F);
  }
}
