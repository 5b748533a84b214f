// A value that is a reference to an element that the loop writes.
// ERROR: 'by' and 'v' are the same memory
#include "gpu_parallelize.h"
#include <cstdio>
#include <vector>
void normalise(std::vector<int>& v, const int& by) {
  int n = v.size();
  vectorized(NULL, 1024) gpu<int i, int by, _global std::vector<int> v>
  for (int i = 0; i < n; i++) v[i] /= by;
}
int main() { std::vector<int> v(8, 6); normalise(v, v[0]); printf("%d %d\n", v[0], v[7]); }
