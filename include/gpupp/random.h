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

/// The numbers of one stream in turn, for the distributions of <random>. Make one in each iteration.
class random_engine {
 public:
  using result_type = unsigned long long;

  constexpr random_engine() = default;
  constexpr random_engine(result_type seed, result_type stream) : seed_(seed), stream_(stream) {}

  // The parentheses keep macros of these names out.
  static constexpr result_type(min)() { return 0; }
  static constexpr result_type(max)() { return ~0ULL; }

  result_type operator()() { return random_bits(seed_, stream_, draw_++); }
  /// The next number, in [0, 1).
  double uniform() { return random_uniform(seed_, stream_, draw_++); }
  constexpr void discard(result_type count) { draw_ += count; }

 private:
  result_type seed_ = 0;
  result_type stream_ = 0;
  result_type draw_ = 0;
};

}  // namespace gpupp

#endif
