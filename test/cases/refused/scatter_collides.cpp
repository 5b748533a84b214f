// Only the data make two iterations meet, and only in the third call.
// ERROR: the iterations depend on each other
#include <cstdio>
#include <vector>
#include "gpu_parallelize.h"

int main() {
  const int n = 100000;
  std::vector<int> from(n);
  std::vector<unsigned> a(n, 1);
  for (int i = 0; i < n; i++) from[i] = i;
  for (int call = 0; call < 3; call++) {
    if (call == 2) for (int i = 1; i < n; i++) from[i] = i - 1;
    gpu for (int i = 0; i < n; i++) a[i] = a[from[i]] * 3 + 1;
  }
  std::printf("%u\n", a[n - 1]);
}
