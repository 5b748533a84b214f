// A variable that each iteration assigns ends with the last one's value.
#include "gpu_parallelize.h"
#include <cstdio>
#include <vector>
int main() {
  const int n = 1000; std::vector<int> a(n); int last = -1;
  vectorized(NULL, 1024) gpu<int i, int last, _global std::vector<int> a>
  for (int i = 0; i < n; i++) { last = i * 2; a[i] = last; }
  printf("%d\n", last);
}
