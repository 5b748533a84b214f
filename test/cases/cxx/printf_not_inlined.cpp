// A printf in a function that is too large to be inlined changes no result.
#include "gpu_parallelize.h"
#include <cstdio>
#pragma plan common begin
#define FOUR(s) s s s s
int solve(unsigned* y, int n) {
  for (int k = 0; k < n; k++) {
    unsigned x = y[k];
    if (x == 12345) { printf("never %u\n", x); return -1; }
    FOUR(FOUR(FOUR(FOUR(FOUR(x = (x ^ (x >> 3)) * 5 + 1;)))))
    y[k] = x;
  }
  return 1;
}
#pragma plan common end
int main() {
  unsigned v[4] = {0, 1, 2, 3};
  vectorized(NULL, 1024) gpu<int i, _global unsigned v[4]>
  for (int i = 0; i < 4; i++) {
    unsigned y[4] = {v[i], 5, 6, 7};
    if (v[i] > 100) { printf("bad input\n"); continue; }
    solve(y, 1 + i);
    solve(y, 4 - i);
    v[i] = y[0];
  }
  printf("%u %u %u %u\n", v[0], v[1], v[2], v[3]);
}
