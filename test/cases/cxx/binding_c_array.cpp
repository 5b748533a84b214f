// A structured binding of a C array copies it.
#include "gpu_parallelize.h"
#include <cstdio>
int main() {
  int m[2][2] = {{1, 2}, {3, 4}};
  vectorized(NULL, 1024) gpu<int i, _global int m[2][2]>
  for (int i = 0; i < 2; i++) { auto [p, q] = m[i]; m[i][0] = q; m[i][1] = p; }
  printf("%d %d\n", m[0][0], m[0][1]);
}
