// Random numbers that depend on three numbers and on nothing else, so not on the order of iterations.
// Host and device give the same bits: Philox4x32-10 from Random123, keyed by `seed`.
#ifndef GPUPP_RANDOM_H
#define GPUPP_RANDOM_H

namespace gpupp {

/// Number `draw` of the sequence `stream`, which is usually the iteration.
/// Throws gpupp::error if the runtime was built without Random123.
unsigned long long random_bits(unsigned long long seed, unsigned long long stream, unsigned long long draw);

/// The top 53 of the same bits, as a number in [0, 1).
inline double random_uniform(unsigned long long seed, unsigned long long stream, unsigned long long draw) {
  return static_cast<double>(random_bits(seed, stream, draw) >> 11U) * 0x1p-53;
}

}  // namespace gpupp

#endif
