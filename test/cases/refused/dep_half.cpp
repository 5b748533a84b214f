// Two iterations write one element.
// ERROR: with another value
#include "gpu_parallelize.h"
#include <cstdio>
#include <vector>
int main() {
  const int n = 100002; std::vector<int> a(n);
  vectorized(NULL, 1024) gpu<int i, _global std::vector<int> a>
  for (int i = 1; i < n; i++) a[i / 2] = i;
  long s = 0; for (int v : a) s += v; printf("%ld\n", s);
}
