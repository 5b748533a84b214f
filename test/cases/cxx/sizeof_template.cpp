// An array from outside keeps its size, also through a template.
#include "gpu_parallelize.h"
#include <cstdio>
#pragma plan common begin
template <class A> int count(const A& a) { return sizeof(a) / sizeof(a[0]); }
#pragma plan common end
int main() {
  int a[10] = {}, o[1];
  vectorized(NULL, 1024) gpu<int i, _global const int a[10], _global int o[1]>
  for (int i = 0; i < 1; i++) o[i] = count(a);
  printf("%d\n", o[0]);
}
