// A macro that only the compiler gets.
// ERROR: give gpupp the same -D
#include "gpu_parallelize.h"
#include <cstdio>
#pragma plan common begin
inline int f() { return K; }
#pragma plan common end
#undef K
#define K 2
int main() {
  int o[2];
  vectorized(NULL, 1024) gpu<int i, _global int o[2]>
  for (int i = 0; i < 1; i++) { o[0] = f(); o[1] = K; }
  printf("%d %d\n", o[0], o[1]);
}
