#include "gpu_parallelize.h"

enum { LOW, HIGH };

void run(int* a) {
  vectorized(NULL, 8) gpu<int i, _global int a[4]>
  for (int i = 0; i < 4; ++i) {
    a[i] = HIGH;
  }
}
