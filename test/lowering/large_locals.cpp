// Large local variables give the right answer on a device, or an error.
#include <gpupp/procedure.h>

#include <cstring>
#include <vector>

#include "expect.h"

using gpupp::detail::Placement;
using gpupp::detail::range;

template <long Declared>
static long large_local() {
  std::vector<long> sums(256);
  reenterable static Sum(_range int i, _global(256) _own(i) long* sums) plan_private_bytes(Declared) {
    long w[20000];
    for (int k = 0; k < 20000; k++) w[k] = k + i;
    for (int k = 0; k < 20000; k++) sums[i] += w[(k * 7 + i) % 20000];
  }
  Sum(Placement(), range(0, 256), sums.data());
  return sums[255];
}

int main() try {
  EXPECT(large_local<160000>() == 205090000);
  large_local<1L << 40>();
  return 1;
} catch (const gpupp::error& error) {
  EXPECT(std::strstr(error.what(), "local variables take 1099511627776 bytes") != nullptr);
  return failures;
}
