#include <vector>

#include "gpu_parallelize.h"

#pragma plan common begin
$ int twice(int v) {
  return 2 * v;  // in the function
}
#pragma plan common end

int main() {
  int n = 8;
  std::vector<int> storage(n - 1);
  int* out = storage.data();
  vectorized(NULL, 64) gpu<int i,
                           _global int out[n]>
  for (int i = 0; i < n; i++) {
    int value = twice(i);
    out[i] = value;  // in the body
  }
  return out[0];
}
