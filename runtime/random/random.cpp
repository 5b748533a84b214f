#include "gpupp/random.h"

#ifdef GPUPP_HAS_RANDOM123
#include <Random123/philox.h>

#include <cstdint>
#else
#include "gpupp/error.h"
#endif

namespace gpupp {

#ifdef GPUPP_HAS_RANDOM123

// runtime/kernels/random.cl does the same.
unsigned long long random_bits(unsigned long long seed, unsigned long long stream, unsigned long long draw) {
  const auto low = [](unsigned long long bits) { return static_cast<std::uint32_t>(bits); };
  const auto high = [](unsigned long long bits) { return static_cast<std::uint32_t>(bits >> 32U); };
  const philox4x32_ctr_t counter = {{low(draw), high(draw), low(stream), high(stream)}};
  const philox4x32_key_t key = {{low(seed), high(seed)}};
  const philox4x32_ctr_t bits = philox4x32(counter, key);
  return static_cast<unsigned long long>(bits.v[1]) << 32U | bits.v[0];
}

#else

unsigned long long random_bits(unsigned long long /*seed*/, unsigned long long /*stream*/,
                               unsigned long long /*draw*/) {
  throw error("gpupp's random numbers need Random123; install it and build gpupp again");
}

#endif

}  // namespace gpupp
