// One gpu loop in several translation units.
#ifndef CONSUMER_FILL_H
#define CONSUMER_FILL_H

#include "gpu_parallelize.h"

inline void fill(int* values, int n) {
  vectorized(NULL, 64) gpu<int i, _global int values[n]>
  for (int i = 0; i < n; i++) {
    values[i] = FACTOR * i;
  }
}

#endif
