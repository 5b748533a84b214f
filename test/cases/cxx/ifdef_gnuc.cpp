// The loop's code sees the host compiler's macros.
#include "gpu_parallelize.h"
#include <cstdio>
#pragma plan common begin
#ifdef __GNUC__
inline int f() { return 1; }
#else
inline int f() { return 2; }
#endif
#pragma plan common end
int main() { int o[1];
  vectorized(NULL, 1024) gpu<int i, _global int o[1]>
  for (int i = 0; i < 1; i++) o[i] = f();
  printf("%d\n", o[0]); }
