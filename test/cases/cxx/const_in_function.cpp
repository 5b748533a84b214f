// A const variable that depends on an argument has that call's value.
#include "gpu_parallelize.h"
#include <cstdio>
int run(int arg) {
  int o[1];
#pragma plan common begin
  const int k = arg * 2;
#pragma plan common end
  vectorized(NULL, 1024) gpu<int i, _global int o[1]>
  for (int i = 0; i < 1; i++) o[i] = k;
  return o[0];
}
int main() { int a = run(1), b = run(2); printf("%d %d\n", a, b); }
