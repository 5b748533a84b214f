// Each iteration reads what the one before has written.
// ERROR: reads an element of 'a' that the neighbouring iteration writes
#include "gpu_parallelize.h"
#include <cstdio>
#include <vector>
int main() {
  const int n = 100000; std::vector<int> a(n, 0);
  vectorized(NULL, 1024) gpu<int i, _global std::vector<int> a>
  for (int i = 1; i < n; i++) a[i] = a[i - 1] + 1;
  printf("%d\n", a[n - 1]);
}
