#include "fill.h"
#include "offset.h"

int left() {
  int values[10];
  fill(values, 10);
  vectorized(NULL, 64) gpu<int i, _global int values[10]>
  for (int i = 0; i < 10; i++) {
    values[i] += OFFSET;
  }
  return values[9];
}
