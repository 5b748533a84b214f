// One operand reads a variable that the other changes.
// ERROR: in an order that C++ leaves open
#include "gpu_parallelize.h"
#include <cstdio>
#pragma plan common begin
inline unsigned next(unsigned& s) { s = s * 1664525u + 1013904223u; return s >> 20; }
inline unsigned f(unsigned a, unsigned b) { return a * 3 + b; }
struct V { unsigned x; };
inline V operator-(V a, V b) { return {a.x - b.x}; }
inline V draw(unsigned& s) { return {next(s)}; }
#pragma plan common end
int main() {
  unsigned o[4];
  vectorized(NULL, 1024) gpu<int i, _global unsigned o[4]>
  for (int i = 0; i < 1; i++) {
    unsigned s = 1; o[0] = s + next(s);
    s = 1; o[1] = f(s, next(s));
    s = 1; o[2] = -next(s) + next(s);
    s = 1; o[3] = (draw(s) - draw(s)).x;    // an overloaded operator is a call
  }
  for (unsigned v : o) printf("%u\n", v);
}
