// Arguments are evaluated in the host compiler's order, also where one changes a variable and another only reads it.
#include <cstdio>
#include "gpu_parallelize.h"
#pragma plan common begin
struct V {
  int x;
  V times(int k) const { return V{x * k}; }
  V& halve() { x /= 2; return *this; }
};
struct Pair { int a, b; Pair(V p, V q) : a(p.x), b(q.x) {} };
inline int bump(int& s) { return ++s; }
inline int peek(const int& s) { return s; }
inline int join(int a, int b) { return a * 100 + b; }
#pragma plan common end
int main() {
  int out[4];
  vectorized(NULL, 1024) gpu<int i, _global int out[]>
  for (int i = 0; i < 1; i++) {
    V d{8};
    Pair p(d.times(3), d.halve());
    out[0] = join(p.a, p.b);
    int s = 1;
    out[1] = join(peek(s), bump(s));
    s = 1;
    out[2] = join(bump(s), peek(s));
    s = 1;
    out[3] = join(bump(s), bump(s));
  }
  printf("%d %d %d %d\n", out[0], out[1], out[2], out[3]);
}
