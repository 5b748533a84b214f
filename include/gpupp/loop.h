// What the host glue of a gpu loop calls. Generated code uses this; users do not. The glue stands among the
// user's macros, so it calls functions with long names, and no member called `size` or `count`.
#ifndef GPUPP_LOOP_H
#define GPUPP_LOOP_H

#include <cstddef>
#include <initializer_list>
#include <type_traits>

#include "loop_array.h"
#include "loop_error.h"
#include "procedure.h"
#include "trip_count.h"

namespace gpupp::detail {

template <class T>
using PlainType = std::remove_cv_t<std::remove_reference_t<T>>;

template <class Declared, class Actual>
inline constexpr bool has_type = std::is_same_v<PlainType<Declared>, PlainType<Actual>>;

/// Where one call runs. It copies the device's name, which may belong to a temporary string.
class LoopPlacement {
 public:
  explicit LoopPlacement(const char* device) {
    if (device == nullptr) return;
    __builtin_snprintf(name_, sizeof name_, "%s", device);
    placement_.device = name_;
  }
  LoopPlacement(const LoopPlacement&) = delete;
  LoopPlacement& operator=(const LoopPlacement&) = delete;
  ~LoopPlacement() = default;

  void set_mode(bool use_device) { placement_.use_device = use_device; }
  void fix_split(double share) { set_split(Split::fixed, share); }
  void tune_split(double share = Placement{}.share) { set_split(Split::tuned, share); }
  [[nodiscard]] const Placement& chosen_placement() const { return placement_; }

 private:
  void set_split(Split split, double share) {
    placement_.split = split;
    placement_.share = share;
  }

  char name_[256];
  Placement placement_;
};

/// A number by value, as a `static const` member may have no address; a std::atomic by reference.
template <class T, std::enable_if_t<std::is_scalar_v<T>, int> = 0>
constexpr T value_of(T value) {
  return value;
}

template <class T, std::enable_if_t<std::is_class_v<T> || std::is_union_v<T>, int> = 0>
constexpr const T& value_of(const T& value) {
  return value;
}

/// For decltype: the type of `x` in `for (auto x : range)`.
template <class Range>
auto element_of(Range&& range) {
  for (auto&& element : range) return element;
  __builtin_unreachable();
}
template <class T>
T element_of(std::initializer_list<T> range);

/// Stands in for a variable that the body never reads before it assigns, and which may be uninitialised.
template <class T>
PlainType<T> blank_value() {
  struct Bytes {
    unsigned char zeros[sizeof(T)];
  };
  return __builtin_bit_cast(PlainType<T>, Bytes{});
}

template <class T>
void capture_value(Column<T>& column, const PlainType<T>& value) {
  column.push(value);
}

template <class T>
Items<T> values_of(const Column<T>& column) {
  return column.items();
}

constexpr void add_trip(Progression<Count>& positions) { ++positions.count; }

template <class Index>
constexpr Count trips_of(const Progression<Index>& values) {
  return values.count;
}

template <class Index>
constexpr auto values_of(const Progression<Index>& values) {
  return range(values.first, values.count, values.step);
}

template <class Index>
constexpr auto consecutive_values_of(const Progression<Index>& values) {
  return range(values.first, values.count);
}

/// The values of a loop variable whose type only the compiler knows: counted if it is an integer, and
/// otherwise captured while the header runs.
template <class T>
struct LoopVariable {
  std::conditional_t<is_counter<T>, Progression<T>, Column<T>> values;
};

/// False if the header has to run.
template <Relation relation, class T, class... Header>
bool try_count_trips([[maybe_unused]] Site site, [[maybe_unused]] LoopVariable<T>& record,
                     [[maybe_unused]] T& variable, [[maybe_unused]] const Header&... header) {
  if constexpr (is_counter<T>) record.values = count_trips<relation>(site, variable, header...);
  return is_counter<T>;
}

template <class T>
void capture_value([[maybe_unused]] LoopVariable<T>& record, [[maybe_unused]] const PlainType<T>& value) {
  if constexpr (!is_counter<T>) record.values.push(value);
}

template <class T>
Count trips_of(const LoopVariable<T>& record) {
  if constexpr (is_counter<T>) {
    return record.values.count;
  } else {
    return record.values.size();
  }
}

template <class T>
auto values_of(const LoopVariable<T>& record) {
  return values_of(record.values);
}

template <class T>
auto consecutive_values_of(const LoopVariable<T>& record) {
  if constexpr (is_counter<T>) {
    return consecutive_values_of(record.values);
  } else {
    return values_of(record.values);
  }
}

/// Only an integer can be an index, so `record` was counted.
template <class Held, class T>
void check_reach(Site site, const LoopArray<Held>& array, const LoopVariable<T>& record) {
  check_reach(site, array, record.values);
}

template <class Held>
std::size_t length_of(const LoopArray<Held>& array) {
  return static_cast<std::size_t>(array.storage.length);
}

/// The positions that a range-for visits.
template <class Held>
Progression<Count> positions_in(const LoopArray<Held>& array) {
  return {0, array.storage.length};
}

/// `found = 1` is an update of a reduction only if its operator makes 1 of the earlier value and 1.
template <Fold Operation, class T, class Number>
void check_flag(Site site, const char* name, T earlier, Number assigned) {
  Accumulator<T, Operation> joined(&earlier);
  joined.join(static_cast<T>(assigned));
  if (joined.total != static_cast<T>(assigned))
    fail_loop(site, "the body assigns the reduction '%s' a number that its earlier value outweighs", name);
}

/// A length that the body has computed; where it is not positive, no element is used.
template <class Length>
constexpr Count row_length(Length length) {
  return length > 0 ? static_cast<Count>(length) : 0;
}

}  // namespace gpupp::detail

#endif
