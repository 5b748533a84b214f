// The last iteration reads past the stated size.
// ERROR: the loop uses x[1024], but the size of 'x' is 1024
#include "gpu_parallelize.h"
#include <cstdio>
#include <vector>
int main() {
  const int n = 1024; std::vector<int> xs(n + 1, 7), d(n); const int* x = xs.data();
  vectorized(NULL, 1024) gpu<int i, _global const int x[n], _global std::vector<int> d>
  for (int i = 0; i < n; i++) d[i] = x[i + 1] - x[i];
  printf("%d\n", d[n - 1]);
}
