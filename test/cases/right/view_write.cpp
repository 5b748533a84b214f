// Writes through a view reach the array.
#include "gpu_parallelize.h"
#include <cstdio>
#include <vector>
#pragma plan common begin
template <class T> struct View { T* p; int m; T& operator[](int k) const { return p[k]; } };
#pragma plan common end
int main() { std::vector<int> d(8, 1); View<int> v{d.data(), 8};
  vectorized(NULL, 64) gpu<int i, View<int> v>
  for (int i = 0; i < 8; i++) v[i] += i;
  printf("%d\n", d[7]); }
