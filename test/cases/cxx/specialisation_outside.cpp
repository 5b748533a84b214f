// A specialisation outside a common block counts.
#include "gpu_parallelize.h"
#include <cstdio>
#pragma plan common begin
template <class T> int f(T) { return 1; }
#pragma plan common end
template <> int f<int>(int) { return 2; }
int main() {
  int o[1];
  vectorized(NULL, 1024) gpu<int i, _global int o[1]>
  for (int i = 0; i < 1; i++) { o[0] = f(i); }
  printf("%d\n", o[0]);
}
