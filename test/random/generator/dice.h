#ifndef GPUPP_TEST_RANDOM_GENERATOR_DICE_H
#define GPUPP_TEST_RANDOM_GENERATOR_DICE_H

#include <cstdint>
#include <initializer_list>
#include <random>
#include <vector>

namespace generator {

/// The standard fixes the engine's numbers but not its distributions', so a seed means the same everywhere.
class Dice {
 public:
  explicit Dice(int seed) : engine_(seed) {}

  std::uint64_t bits() { return engine_(); }
  int below(std::size_t count) { return static_cast<int>(bits() % count); }
  int between(int low, int high) { return low + below(high - low + 1); }
  bool one_in(int count) { return below(count) == 0; }

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }
  template <class T>
  T pick(const std::vector<T>& choices) {
    return choices[below(choices.size())];
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace generator

#endif
