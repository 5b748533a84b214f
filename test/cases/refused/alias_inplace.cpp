// A stencil that is called in place.
// ERROR: which iteration
#include "gpu_parallelize.h"
#include <cstdio>
#include <vector>
void smooth(const int* in, int* out, int n) {
  vectorized(NULL, 1024) gpu<int i, _global const int in[n], _global int out[n]>
  for (int i = 1; i < n; i++) out[i] = in[i - 1] + 1;
}
int main() { std::vector<int> a(100000, 0); smooth(a.data(), a.data(), a.size()); printf("%d\n", a.back()); }
