// A header may step an iterator of a vector: forwards, backwards, by several, or one from outside.
#include <cstdio>
#include <vector>

#include "gpu_parallelize.h"

int main() {
  std::vector<int> a(100);
  for (int i = 0; i < 100; i++) a[i] = i;
  gpu for (auto it = a.begin(); it != a.end(); ++it) *it += 2;

  long sum = 0;
  gpu for (auto it = a.cbegin() + 1; it < a.cend() - 1; it += 3) sum += *it * (it - a.cbegin()) + it[1];
  auto kept = a.begin();
  gpu for (; kept != a.begin() + 10; kept++) *kept = -*kept;
  std::printf("%ld %d %d %d\n", sum, a[9], a[10], *kept);

  sum = 0;
  gpu for (auto it = a.rbegin(); it != a.rend(); ++it) sum += *it * (it - a.rbegin());
  std::printf("%ld\n", sum);
}
