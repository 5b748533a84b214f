// None of this is an annotation.
#include <cstdio>

#include "gpu_parallelize.h"

#define collapse(n) (n)

struct $ {
  int value;
};
$ make$() { return {1}; }
static int vectorized(int x) noexcept { return x; }
template <int N>
static int gpu(int x) {
  return N * x;
}

int main() {
  const char* text = "vectorized(NULL, 1) gpu<int i> for (;;) {} $ int f() {}";
  // vectorized(NULL, 1) gpu<int i> for (;;) {}
  int optimized = 0, __global = collapse(2);
  if (vectorized(1)) gpu<2>(optimized);
  for (int $ = 0; $ < 3; $++) optimized += $ and vectorized($);
  while (optimized < gpu<3>(1)) optimized++;
  std::printf("%d %d %d %.10s\n", optimized, __global, make$().value, text);
}
