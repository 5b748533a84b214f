// A pointer with a stated size of 0 is null only if it is so on the host.
#include "gpu_parallelize.h"
#include <cstdio>
void f(const int* w, int nw, int* o) {
  vectorized(NULL, 1024) gpu<int i, _global const int w[nw], _global int o[4]>
  for (int i = 0; i < 4; i++) o[i] = w ? 1 : 2;
}
int main() { int o[4]; f(nullptr, 0, o); printf("%d\n", o[0]); int z[1]; f(z, 0, o); printf("%d\n", o[0]); }
