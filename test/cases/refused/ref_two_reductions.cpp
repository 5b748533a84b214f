// Two reductions that are references to one variable.
// ERROR: 'a' and 'b' are the same memory
#include "gpu_parallelize.h"
#include <cstdio>
void add(int& a, int& b) {
  vectorized(NULL, 1024) gpu<int i, reduction(+) int a, reduction(+) int b>
  for (int i = 0; i < 8; i++) { a += 1; b += 2; }
}
int main() { int s = 0; add(s, s); printf("%d\n", s); }
