// A work array from outside, which each iteration fills before it reads it, is private.
#include "gpu_parallelize.h"
#include <cstdio>
#include <vector>
int main() {
  const int n = 1000000; std::vector<long> out(n); std::vector<long> tmp(8);
  vectorized(NULL, 1024) gpu<int i, _global std::vector<long> tmp, _global std::vector<long> out>
  for (int i = 0; i < n; i++) {
    for (int k = 0; k < 8; k++) tmp[k] = i + k;
    long s = 0;
    for (int k = 0; k < 8; k++) s += tmp[k] * tmp[7 - k];
    out[i] = s;
  }
  unsigned long h = 0; for (long v : out) h += v; printf("%lu\n", h);
}
