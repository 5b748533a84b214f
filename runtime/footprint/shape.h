// A walk in terms of trip numbers, with numbers small enough that sums of a few fit in 64 bits.
#ifndef GPUPP_RUNTIME_FOOTPRINT_SHAPE_H
#define GPUPP_RUNTIME_FOOTPRINT_SHAPE_H

#include <array>
#include <span>

#include "gpupp/footprint.h"

namespace gpupp::detail {

/// `divisor` is positive.
template <class Number>
constexpr Number floor_of(Number dividend, Number divisor) {
  return dividend / divisor - (dividend % divisor < 0 ? 1 : 0);
}
template <class Number>
constexpr Number ceiling_of(Number dividend, Number divisor) {
  return -floor_of(-dividend, divisor);
}

/// `bytes * (k - first)` for each k from `first` to `last`; `bytes` is 0 if there is only one.
struct Axis {
  Count bytes;
  Count first;
  Count last;

  [[nodiscard]] Count steps() const { return last - first; }
};

struct Shape {
  enum class State : unsigned char { known, empty, unknown };
  /// No address lies further from another.
  static constexpr Wide farthest = Wide{1} << 58;
  static constexpr std::size_t most_levels = 16;
  static constexpr std::size_t most_axes = most_levels + std::extent_v<decltype(Walk::strides)>;

  Shape(std::span<const Level> levels, const Walk& walk);

  [[nodiscard]] std::span<const Axis> axes() const { return {all_axes.data(), axis_count}; }

  State state = State::known;
  /// The bytes from `base` to `base + width - 1` may be touched when each axis is at its first.
  Count base = 0;
  Count width = 0;
  /// The bytes [low, end) hold all that is touched.
  Count low = 0;
  Count end = 0;
  std::size_t axis_count = 0;
  std::array<Axis, most_axes> all_axes;  ///< One for each level, and then those of inner loops.
};

}  // namespace gpupp::detail

#endif
