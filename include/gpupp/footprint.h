// What a loop touches of an array, worked out at each call from the affine forms of its subscripts.
// Generated code builds the arguments; the work is in runtime/footprint/.
#ifndef GPUPP_FOOTPRINT_H
#define GPUPP_FOOTPRINT_H

#include <initializer_list>

#include "launch.h"
#include "trip_count.h"

namespace gpupp::detail {

/// The integers from `low` to `high`; none if low > high. One that is unknown may hold any.
struct Interval {
  /// An end at this distance from 0 is open. No result of arithmetic comes near it.
  static constexpr Wide infinity = Wide{1} << 126;

  Wide low;
  Wide high;
  bool is_known = true;

  constexpr Interval() : Interval(0) {}
  // NOLINTNEXTLINE(google-explicit-constructor): numbers and intervals mix in generated expressions.
  constexpr Interval(Wide point) : low(point), high(point) {}
  constexpr Interval(Wide lowest, Wide highest) : low(lowest), high(highest) {}

  static constexpr Interval empty() { return {1, 0}; }
  static constexpr Interval unknown() {
    Interval all(-infinity, infinity);
    all.is_known = false;
    return all;
  }

  [[nodiscard]] constexpr bool is_empty() const { return is_known && low > high; }
  [[nodiscard]] constexpr bool is_finite() const { return is_known && low > -infinity && high < infinity; }
};

/// The least interval that holds both numbers; unknown if one is too large to go on with.
constexpr Interval spanning(Wide a, Wide b) {
  constexpr Wide largest = Interval::infinity / 4;
  const Interval result = a < b ? Interval(a, b) : Interval(b, a);
  return result.low < -largest || result.high > largest ? Interval::unknown() : result;
}

/// `operation` of two intervals that have finite ends and are not empty.
template <class Operation>
constexpr Interval combined(const Interval& a, const Interval& b, Operation operation) {
  if (a.is_empty() || b.is_empty()) return Interval::empty();
  return a.is_finite() && b.is_finite() ? operation() : Interval::unknown();
}

constexpr Interval operator+(const Interval& a, const Interval& b) {
  return combined(a, b, [&] { return spanning(a.low + b.low, a.high + b.high); });
}

Interval operator*(const Interval& a, const Interval& b);

/// As C's `/` and `%`. A divisor that may be 0 is read as not 0.
Interval quotient(const Interval& a, const Interval& b);
Interval remainder(const Interval& a, const Interval& b);

/// From the least of `lower` to the greatest of `upper`.
constexpr Interval between(const Interval& lower, const Interval& upper) {
  return combined(lower, upper, [&] { return Interval(lower.low, upper.high); });
}

/// An unknown side gives the other.
constexpr Interval intersection(const Interval& a, const Interval& b) {
  if (!a.is_known || !b.is_known) return a.is_known ? a : b;
  return {a.low < b.low ? b.low : a.low, a.high < b.high ? a.high : b.high};
}

/// Open at one end, and so of use only in an intersection: to all else, such an interval is unknown.
constexpr Interval at_least(const Interval& lower) {
  return combined(lower, lower, [&] { return Interval(lower.low, Interval::infinity); });
}
constexpr Interval at_most(const Interval& upper) {
  return combined(upper, upper, [&] { return Interval(-Interval::infinity, upper.high); });
}

/// Whether an integer type of up to 64 bits holds every value.
constexpr bool fits(const Interval& values, int bits, bool is_signed) {
  const Wide end = Wide{1} << (is_signed ? bits - 1 : bits);
  return values.is_empty() || (values.is_known && values.low >= (is_signed ? -end : 0) && values.high < end);
}

/// One of the collapsed loops.
struct Level {
  Wide first;
  Wide step;
  Wide count;
  bool wraps;  ///< The variable passes an end of its type, so its values are not first + k * step.
};

template <class Index>
constexpr Level level_of(const Progression<Index>& values) {
  const Wide last = Wide{values.count} - 1;
  return {values.first, values.step, values.count, last > 0 && values.at(last) != values.unwrapped(last)};
}

constexpr Interval values_in(const Level& level) {
  if (level.count <= 0) return Interval::empty();
  return level.wraps ? Interval::unknown()
                     : spanning(level.first, level.first + (level.count - 1) * level.step);
}

/// `bytes * x` for each x in `over`. With a level, x is that level's variable, of which a guard may have left
/// out some values; without, it is the trip number of an inner loop.
struct Stride {
  Wide bytes = 0;
  Interval over;
  int level = -1;
};

enum class Touch : unsigned char {
  reads,
  reads_apart,  ///< A read that is known to meet no write.
  writes,
  covers,  ///< No access: each iteration surely writes these bytes before it reads any.
};

/// Touches `bytes` bytes at any offset in `start` plus the sum of the strides, counted from element 0. With
/// an empty interval anywhere, it touches nothing.
struct Walk {
  Touch touch;
  bool is_sure;  ///< Its lowest and highest bytes are really touched.
  Interval start;
  Wide bytes;
  Stride strides[8] =
      {};  // NOLINT(modernize-avoid-c-arrays): generated code fills it with one pair of braces.
  Interval within = Interval::unknown();  ///< Guards leave out the offsets beyond it.
};

/// Ranges are of elements, half-open and rounded outwards; an empty one is 0, 0.
struct Footprint {
  bool is_known = false;  ///< If not, all ranges are empty and say nothing.
  Count first = 0;
  Count end = 0;
  bool is_exact = false;  ///< The sure range is the whole range.
  Count sure_first = 0;
  Count sure_end = 0;
  Count written_first = 0;
  Count written_end = 0;
  Count row =
      0;  ///< If not 0, an iteration touches only row i of this length, i being the own level's variable.
  bool is_overwritten = false;  ///< The iterations write all of their rows before they read.
  bool may_meet = true;         ///< False if no write shares a byte with an access of another iteration.
  bool has_backward_nest =
      false;  ///< Two loops around a write have negative lengths, whose product is positive.
};

/// `levels` are outermost first, and `own_level` is one of them or -1. Without `is_valid` or without levels,
/// nothing is known.
Footprint footprint_of(std::initializer_list<Level> levels, std::initializer_list<Walk> walks, bool is_valid,
                       Count element_bytes, int own_level);

}  // namespace gpupp::detail

#endif
