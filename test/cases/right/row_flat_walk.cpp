// An inner index that runs into the next row finds that row.
#include "gpu_parallelize.h"
#include <cstdio>
int main() {
  static int a[100][4], o[100]; for (int i = 0; i < 100; i++) for (int j = 0; j < 4; j++) a[i][j] = 1;
  vectorized(NULL, 1024) gpu<int i, _global const int a[100][4], _global int o[100]>
  for (int i = 0; i < 50; i++) { int s = 0; for (int j = 0; j < 4; j++) s += a[i][j + 1]; o[i] = s; }
  printf("%d\n", o[49]);
}
