// The number of iterations of a counted header, `for (; i + offset RELATION bound; i += step)`, without
// running them.
//
// As i moves, the left side of the comparison moves with it, except where i, the sum, or the sum's
// conversion for the comparison wraps around. Between two such places a bisection finds the first value that
// ends the loop. An ordinary header has one such stretch.
#ifndef GPUPP_TRIP_COUNT_H
#define GPUPP_TRIP_COUNT_H

#include <limits>
#include <type_traits>

#include "launch.h"
#include "loop_error.h"

namespace gpupp::detail {

/// Holds any value of any 64-bit type, and their sums.
__extension__ using Wide = __int128;

template <class T>
inline constexpr bool is_counter = std::is_integral_v<T> && !std::is_same_v<T, bool>;

enum class Relation : unsigned char { less, less_equal, greater, greater_equal, not_equal };

template <Relation relation, class Left, class Right>
constexpr bool compare(const Left& left, const Right& right) {
  if constexpr (std::is_arithmetic_v<Left> && std::is_arithmetic_v<Right> && !std::is_same_v<Left, Right>) {
    using Common = decltype(left + right);
    return compare<relation>(static_cast<Common>(left), static_cast<Common>(right));
  } else if constexpr (relation == Relation::less) {
    return left < right;
  } else if constexpr (relation == Relation::less_equal) {
    return left <= right;
  } else if constexpr (relation == Relation::greater) {
    return left > right;
  } else if constexpr (relation == Relation::greater_equal) {
    return left >= right;
  } else {
    return left != right;
  }
}

/// `+ amount` or `- amount`: a step, or what the condition adds to the variable.
template <class T>
struct Change {
  T amount;
  int sign;

  /// `value` changed as C++ would, except that a signed integer wraps too.
  template <class Value>
  constexpr auto applied_to(Value value) const {
    using Sum = decltype(value + amount);
    if constexpr (std::is_integral_v<Sum>) {
      return static_cast<Sum>(Wide{value} + sign * static_cast<Wide>(amount));
    } else {
      return sign > 0 ? value + amount : value - amount;
    }
  }
};

template <class T>
constexpr auto up_by(T amount) {
  return Change<decltype(+amount)>{+amount, 1};
}

template <class T>
constexpr auto down_by(T amount) {
  return Change<decltype(+amount)>{+amount, -1};
}

/// What a condition such as `(size_t)i < n` does to the variable.
template <class T>
struct ConvertedTo {
  template <class Value>
  constexpr T applied_to(Value value) const {
    return static_cast<T>(value);
  }
};

/// The values that a loop variable takes: `count` of them, from `first`, wrapping in the variable's type.
template <class Index>
struct Progression {
  Index first{};
  Count count = 0;
  Count step = 1;

  [[nodiscard]] constexpr Wide unwrapped(Wide number) const { return first + number * step; }
  [[nodiscard]] constexpr Index at(Wide number) const { return static_cast<Index>(unwrapped(number)); }
};

/// How many steps `value` can take within the range of T.
template <class T>
constexpr Wide room(T value, Count step) {
  if constexpr (std::is_integral_v<T>) {
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): it is a number.
    const T limit = step > 0 ? std::numeric_limits<T>::max() : std::numeric_limits<T>::min();
    return (Wide{+limit} - value) / step;
  } else {
    return std::numeric_limits<unsigned long long>::max();
  }
}

/// The first of 0 ... last that is not `wanted`, or last + 1. Those that are come first.
template <class Predicate>
constexpr Wide first_unwanted(Wide last, Predicate wanted) {
  Wide low = 0;
  for (Wide high = last + 1; low < high;) {
    const Wide middle = low + ((high - low) >> 1);
    if (wanted(middle)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/// The first of 0 ... last at which `left(n) RELATION bound` is false, or last + 1. `left` is monotonic.
template <Relation relation, class Left, class Number>
constexpr Wide first_failure(Wide last, Left left, Number bound) {
  if (!compare<relation>(left(0), bound)) return 0;
  if constexpr (relation == Relation::not_equal) {
    const bool from_below = left(0) < bound;
    const Wide reached =
        first_unwanted(last, [&](Wide n) { return from_below ? left(n) < bound : left(n) > bound; });
    return reached <= last && left(reached) == bound ? reached : last + 1;
  } else {
    return first_unwanted(last, [&](Wide n) { return compare<relation>(left(n), bound); });
  }
}

/// After how many trips a comparison ends the loop, or else the loop goes wrong.
struct TripLimit {
  Wide trips;
  const char* fault = nullptr;
};

inline constexpr TripLimit endless{
    Wide{1} << 126, "the loop never ends: its condition holds for every value that its variable takes"};

template <class Bound, class Step>
inline constexpr bool can_bisect = std::is_integral_v<Step> &&
                                   (std::is_arithmetic_v<Bound> || std::is_enum_v<Bound>);

template <class Index, class Step>
constexpr Progression<Index> progression_from(Index first, Change<Step> step) {
  return {first, 0, static_cast<std::make_signed_t<Index>>(step.sign * static_cast<Wide>(step.amount))};
}

template <Relation relation, class Index, class Side, class Bound, class Step>
TripLimit bisect_trips(Index first, Side side, Bound bound, Change<Step> step) {
  using Sum = decltype(first + step.amount);
  using Common = decltype(side.applied_to(first) + bound);
  constexpr bool may_wrap = std::is_unsigned_v<Sum> || sizeof(Sum) > sizeof(Index);
  constexpr Wide distinct_values = Wide{1} << (8 * sizeof(Index));

  const Progression<Index> values = progression_from(first, step);
  for (Wide done = 0;;) {
    const Index start = values.at(done);
    const auto sum = [&](Wide n) { return side.applied_to(values.at(done + n)); };
    const auto left = [&](Wide n) { return static_cast<Common>(sum(n)); };
    Wide last = 0;
    if (values.step != 0) {
      last = room(start, values.step);
      if (const Wide steps = room(sum(0), values.step); steps < last) last = steps;
      if (const Wide steps = room(left(0), values.step); steps < last) last = steps;
    }
    const Wide passed = first_failure<relation>(last, left, static_cast<Common>(bound));
    done += passed;
    if (!may_wrap && values.at(done) != values.unwrapped(done))
      return {done, "the loop variable overflows before the loop ends; give it a wider type"};
    if (done > std::numeric_limits<Count>::max()) return {done, "the loop has 2^63 iterations or more"};
    if (passed <= last) return {done};
    if (values.step == 0 || done >= distinct_values) return endless;
  }
}

template <class Index, class Step>
Progression<Index> trips_until(Site site, TripLimit limit, Index first, Change<Step> step) {
  if (limit.fault != nullptr) fail_loop(site, "%s", limit.fault);
  Progression<Index> values = progression_from(first, step);
  values.count = static_cast<Count>(limit.trips);
  return values;
}

/// For a step that is no integer, or a bound of class type, the header has to run.
template <class Index, class Test, class Step>
Progression<Index> walk_trips(Site site, Index first, Test goes_on, Change<Step> step) {
  Progression<Index> values{first};
  while (goes_on(values.at(values.count))) {
    const Index value = values.at(values.count);
    const auto next = static_cast<Index>(step.applied_to(value));
    if (next == value) fail_loop(site, "%s", endless.fault);
    if (values.count == 0) values.step = static_cast<Count>(Wide{next} - value);
    if (values.at(++values.count) != next) {
      fail_loop(site, "rounding moves the loop variable by uneven steps; make the step an integer");
    }
  }
  return values;
}

/// Counts the iterations, and leaves `variable` as the loop would. `side` makes the left side of the
/// condition from the variable. Throws gpupp::error if the loop never ends.
template <Relation relation, class Index, class Side, class Bound, class Step>
auto count_trips([[maybe_unused]] Site site, [[maybe_unused]] Index& variable, [[maybe_unused]] Side side,
                 [[maybe_unused]] const Bound& bound, [[maybe_unused]] Change<Step> step) {
  if constexpr (!is_counter<Index>) {
    return Progression<long>{};  // This glue belongs to another instantiation of the loop's template.
  } else {
    Progression<Index> values;
    if constexpr (can_bisect<Bound, Step>) {
      values = trips_until(site, bisect_trips<relation>(variable, side, +bound, step), variable, step);
    } else {
      const auto goes_on = [&](Index value) { return compare<relation>(side.applied_to(value), bound); };
      values = walk_trips(site, variable, goes_on, step);
    }
    variable = values.at(values.count);
    return values;
  }
}

template <Relation relation>
struct Related {};

/// Stands for each of several comparisons that `&&` joins.
template <class Index, class Step>
struct Comparer {
  Index value;
  Change<Step> step;
  bool is_bisecting = true;
  TripLimit earliest = endless;

  /// Whether it holds for `value`. While bisecting, it is false too if that cannot be done.
  template <Relation relation, class Side, class Bound>
  bool operator()(Related<relation> /*tag*/, [[maybe_unused]] Side side,
                  [[maybe_unused]] const Bound& bound) {
    if constexpr (is_counter<Index>) {
      if (!is_bisecting) return compare<relation>(side.applied_to(value), bound);
      if constexpr (can_bisect<Bound, Step>) {
        const TripLimit limit = bisect_trips<relation>(value, side, +bound, step);
        if (limit.trips < earliest.trips) earliest = limit;
        return limit.trips > 0;
      }
    }
    return false;
  }
};

template <class Index, class Step>
Comparer<Index, Step> comparer_from(Index first, Change<Step> step) {
  return {first, step};
}

/// As count_trips(), for a `condition` that calls `holds`. A bound is evaluated only if the loop would do so.
template <class Index, class Step, class Condition>
auto count_joint_trips([[maybe_unused]] Site site, [[maybe_unused]] Index& variable,
                       [[maybe_unused]] Comparer<Index, Step>& holds, [[maybe_unused]] Condition condition) {
  if constexpr (!is_counter<Index>) {
    return Progression<long>{};
  } else {
    const bool is_bisected = condition();
    holds.is_bisecting = false;
    const auto goes_on = [&](Index value) {
      holds.value = value;
      return condition();
    };
    const Progression<Index> values = is_bisected ? trips_until(site, holds.earliest, variable, holds.step)
                                                  : walk_trips(site, variable, goes_on, holds.step);
    variable = values.at(values.count);
    return values;
  }
}

}  // namespace gpupp::detail

#endif
