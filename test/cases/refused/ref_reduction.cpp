// A value that is a reference to the reduction's variable.
// ERROR: 'sum' and 'step' are the same memory
#include "gpu_parallelize.h"
#include <cstdio>
void add(long& sum, const long& step) {
  vectorized(NULL, 1024) gpu<int i, long step, reduction(+) long sum>
  for (int i = 0; i < 10; i++) sum += step;
}
int main() { long s = 1; add(s, s); printf("%ld\n", s); }
