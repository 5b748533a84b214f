#include <vector>

#include "gpu_parallelize.h"

int main() {
  const int n = 4096;
  std::vector<int> storage(n);
  int* steps = storage.data();
  for (int call = 0; call < 6; call++) {
    vectorized(NULL, 1024) gpu<int i, _global int steps[n]>
    for (int i = 0; i < n; i++) {
      int left = i % 16 == 0 ? 2000 : 4;
      int count = 0;
      while (left > 0 && count >= '\0') {
        left--;
        count++;
      }
      steps[i] = count;
    }
  }
  return steps[0] == 2000 && steps[1] == 4 ? 0 : 1;
}
