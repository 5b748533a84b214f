// gpupp/random.h on the device. runtime/random/random.cpp does the same.

#include <gpupp/philox.cl>

static inline ulong gpupp_random_bits(ulong seed, ulong stream, ulong draw) {
  const philox4x32_ctr_t counter = {{(uint)draw, (uint)(draw >> 32), (uint)stream, (uint)(stream >> 32)}};
  const philox4x32_key_t key = {{(uint)seed, (uint)(seed >> 32)}};
  const philox4x32_ctr_t bits = philox4x32_R(philox4x32_rounds, counter, key);
  return upsample(bits.v[1], bits.v[0]);
}
