// A virtual call on the elements of a listed array.
#include <cstdio>
#include "gpu_parallelize.h"
#pragma plan common begin
struct Shape { virtual int area() const = 0; };
struct Square : Shape { int s; int area() const override { return s * s; } };
#pragma plan common end
int main() {
  Square q[2]; q[0].s = 1; q[1].s = 2; int sum = 0;
  vectorized(NULL, 1024) gpu<int i, _global const Square q[], reduction(+) int sum>
  for (int i = 0; i < 2; i++) sum += q[i].area();
  printf("%d\n", sum);
}
