#include <algorithm>

#include "gpupp/footprint.h"

namespace gpupp::detail {
namespace {

Interval hull(const Interval& a, const Interval& b) {
  if (a.is_empty() || b.is_empty()) return a.is_empty() ? b : a;
  return a.is_known && b.is_known ? Interval(std::min(a.low, b.low), std::max(a.high, b.high))
                                  : Interval::unknown();
}

Interval scaled(const Interval& values, Wide factor) {
  Wide low = 0;
  Wide high = 0;
  if (__builtin_mul_overflow(values.low, factor, &low) || __builtin_mul_overflow(values.high, factor, &high))
    return Interval::unknown();
  return spanning(low, high);
}

/// The divisors are all of one sign.
Interval divided(const Interval& a, const Interval& b) {
  if (b.is_empty()) return b;
  return hull(spanning(a.low / b.low, a.high / b.low), spanning(a.low / b.high, a.high / b.high));
}

}  // namespace

Interval operator*(const Interval& a, const Interval& b) {
  return combined(
      a, b, [&] { return b.low == b.high ? scaled(a, b.low) : hull(scaled(a, b.low), scaled(a, b.high)); });
}

Interval quotient(const Interval& a, const Interval& b) {
  return combined(a, b, [&] {
    return hull(divided(a, intersection(b, at_most(-1))), divided(a, intersection(b, at_least(1))));
  });
}

Interval remainder(const Interval& a, const Interval& b) {
  return combined(a, b, [&] {
    const Wide largest = std::max(-b.low, b.high) - 1;
    if (largest < 0) return Interval::empty();
    if (b.low == b.high && a.low / b.low == a.high / b.low) return Interval(a.low % b.low, a.high % b.low);
    return Interval(std::clamp<Wide>(a.low, -largest, 0), std::clamp<Wide>(a.high, 0, largest));
  });
}

}  // namespace gpupp::detail
