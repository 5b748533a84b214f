// Operators outside a common block count.
#include "gpu_parallelize.h"
#include <cstdio>
#pragma plan common begin
enum Dir { N, E, S, W };
struct V { double x; };
inline V operator*(V a, double k) { return {a.x * k}; }
#pragma plan common end
inline Dir operator+(Dir d, int k) { return Dir((int(d) + k) % 4); }
inline V operator*(V a, int k) { return {a.x * k + 100}; }
int main() {
  int o[2];
  vectorized(NULL, 1024) gpu<int i, _global int o[2]>
  for (int i = 0; i < 1; i++) { Dir d = W; o[0] = d + 2; V v{1}; o[1] = (v * 2).x; }
  printf("%d\n%d\n", o[0], o[1]);
}
