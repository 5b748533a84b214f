// A counted header, a traced function and an array that needs no copy in.
#include <cstdio>

#include "gpu_parallelize.h"

#pragma plan common begin
$ int chain_length(int v) {
  int n = 0;
  for (; v != 1; n++) v = v % 2 ? 3 * v + 1 : v / 2;
  return n;
}
#pragma plan common end

int main() {
  const int n = 100;
  int steps[n];
  int offset = 1;
  optimized(auto) vectorized(NULL, 1024) gpu<int i, int offset, _global int steps[n]>
  for (int i = 0; i < n; i++) { steps[i] = chain_length(i + offset); }
  std::printf("%d %d\n", steps[26], steps[96]);
}
