// v.at(k) out of range throws an exception that the caller can catch.
#include "gpu_parallelize.h"
#include <cstdio>
#include <vector>
#include <stdexcept>
int main() {
  std::vector<int> v(4, 1); int o[8];
  try {
    vectorized(NULL, 1024) gpu<int i, _global const std::vector<int> v, _global int o[8]>
    for (int i = 0; i < 8; i++) o[i] = v.at(7 - i);
    puts("no error");
  } catch (std::exception&) { puts("threw"); }
}
