#include "fill.h"

int right() {
  int values[10];
  fill(values, 10);
  vectorized(NULL, 64) gpu<int i, _global int values[10]>
  for (int i = 0; i < 10; i++) {
#ifdef LIMIT
    if (values[i] > LIMIT) values[i] = LIMIT;
#endif
  }
  return values[9];
}
