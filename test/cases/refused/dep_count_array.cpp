// Compaction with a shared counter.
// ERROR: the iterations depend on each other
#include "gpu_parallelize.h"
#include <cstdio>
#include <vector>
int main() {
  const int n = 4000000; std::vector<int> out(n); int count[1] = {0};
  vectorized(NULL, 1024) gpu<int i, _global int count[1], _global std::vector<int> out>
  for (int i = 0; i < n; i++) if (i % 3 == 0) out[count[0]++] = i;
  bool ok = true; for (int k = 0; k < n / 3; k++) ok &= out[k] == 3 * k; puts(ok ? "in order" : "scrambled");
}
