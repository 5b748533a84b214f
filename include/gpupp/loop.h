// What the host glue of a gpu loop calls. Generated code uses this; users do not. The glue stands among the
// user's macros, so it calls functions with long names, and no member called `size` or `count`.
#ifndef GPUPP_LOOP_H
#define GPUPP_LOOP_H

#include <cstddef>
#include <initializer_list>
#include <type_traits>

#include "early_start.h"
#include "footprint.h"
#include "instance.h"
#include "loop_array.h"
#include "loop_error.h"
#include "loop_extent.h"
#include "loop_factors.h"
#include "loop_objects.h"
#include "loop_output.h"
#include "loop_product.h"
#include "loop_range.h"
#include "loop_variable.h"
#include "loop_work.h"
#include "procedure.h"
#include "trip_count.h"

namespace gpupp::detail {

template <class T>
using PlainType = std::remove_cv_t<std::remove_reference_t<T>>;

template <class Declared, class Actual>
inline constexpr bool has_type = std::is_same_v<PlainType<Declared>, PlainType<Actual>>;

/// Where one call runs. It copies the device's name, which may belong to a temporary string. Members that
/// announce something are templates, so that only a use of them does.
class LoopPlacement {
 public:
  template <bool IsDefault = true>
  explicit LoopPlacement(std::nullptr_t /*device*/) {
    static_cast<void>(&Announcement<IsDefault>::announce);
  }
  template <
      class Name, bool IsDefault = false,
      std::enable_if_t<std::is_convertible_v<Name, const char*> && !has_type<Name, std::nullptr_t>, int> = 0>
  explicit LoopPlacement(Name&& name) {  // NOLINT(bugprone-forwarding-reference-overload)
    static_cast<void>(&Announcement<IsDefault>::announce);
    const char* device = static_cast<Name&&>(name);
    if (device == nullptr) return;
    __builtin_snprintf(name_, sizeof name_, "%s", device);
    placement_.device = name_;
  }
  LoopPlacement(const LoopPlacement&) = delete;
  LoopPlacement& operator=(const LoopPlacement&) = delete;
  ~LoopPlacement() = default;

  template <bool IsDefault = false>
  void set_mode(bool use_device) {
    static_cast<void>(&Announcement<IsDefault>::announce);
    placement_.use_device = use_device;
  }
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

#ifdef GPUPP_READER
/// Keeps a probe's values alive.
template <class... Values>
void observe(const Values&... values);

/// Also takes types without linkage, for which a function must be defined.
template <class... Values>
void observe_any(const Values&... values) {
  observe(static_cast<const void*>(__builtin_addressof(values))...);
}

/// Reads the variable of a collapsed range-for, as the glue does for each iteration.
template <class T>
void observe_bytes(const T& value) {
  if constexpr (std::is_scalar_v<T>) {
    observe_any(T(value));
  } else {
    unsigned char bytes[sizeof(T)];
    __builtin_memcpy(bytes, static_cast<const void*>(__builtin_addressof(value)), sizeof bytes);
    observe(bytes);
  }
}

/// Stands for memory of which the rules need not know.
void* observe_elsewhere();

/// Shows what finding a range's elements reads and writes.
template <class Range>
void observe_range(Range& range, Prefer<0> /*rank*/) {
  if constexpr (!is_contiguous<Range> && !is_container<Range>)
    for (auto&& element : range) observe_any(element);
}

/// A filter tests each element before that element's own iteration, which may then write it.
template <class Range>
auto observe_range(Range& range, Prefer<1> /*rank*/) -> decltype(void(range.pred()(*range.base().begin()))) {
  auto base = range.base();
  observe_range(base, best_fit);
  observe_any(
      range.pred()(*static_cast<std::remove_reference_t<Given<decltype(base)>>*>(observe_elsewhere())));
}
#endif

/// FNV-1a, of the values that a header gives.
struct Digest {
  unsigned long long value = 14695981039346656037ULL;

  template <class T>
  void add(const T& given) {
    for (std::size_t at = 0; at < sizeof given; ++at)
      value = (value ^ address_of(__builtin_addressof(given))[at]) * 1099511628211ULL;
  }
};

template <class Function>
auto run_copy(Function function) {
  return function();
}

/// The iterations were counted with the value `before`.
template <class T>
void check_bound(Site site, const T& before, const T& after) {
  if (before < after || after < before)
    fail_loop(site,
              "the body has changed a bound or a value of the loop's header; let the header use a copy");
}

template <class T>
void record_value(Column<T>& column, const PlainType<T>& value) {
  column.push(value);
}

template <class T>
Items<T> values_of(const Column<T>& column) {
  return column.items();
}

/// For a value that the body reaches under a name that no iteration can have for itself.
template <class T>
void check_steady(Site site, const char* name, const Column<T>& column) {
  if (column.items().stride != 0)
    fail_loop(site, "the loop's header changes '%s', which the body uses; let it change a plain local number",
              name);
}

constexpr void add_trip(Progression<long>& positions) { ++positions.count; }

template <class Index>
constexpr Count trips_of(const Progression<Index>& values) {
  return values.count;
}

template <class T, class Index>
constexpr auto values_of(const Progression<Index>& values) {
  return range(static_cast<T>(values.first), values.count, values.step);
}

template <class T, class Index>
constexpr auto consecutive_values_of(const Progression<Index>& values) {
  return range(static_cast<T>(values.first), values.count);
}

/// A division that no iteration may come to.
constexpr Wide quotient_or_zero(Wide dividend, Wide divisor) { return divisor == 0 ? 0 : dividend / divisor; }
constexpr Wide remainder_or_zero(Wide dividend, Wide divisor) {
  return divisor == 0 ? 0 : dividend % divisor;
}

/// Code that is written where the header's variables are in scope, and runs after the header has ended.
class Deferred {
 public:
  Deferred() = default;
  Deferred(const Deferred&) = delete;
  Deferred& operator=(const Deferred&) = delete;
  ~Deferred() {
    if (closure_ != nullptr) release_(closure_);
  }

  template <class Closure>
  void keep_first(const Closure& closure) {
    if (closure_ != nullptr) return;
    run_ = [](void* kept) { (*static_cast<Closure*>(kept))(); };
    release_ = [](void* kept) { delete static_cast<Closure*>(kept); };
    closure_ = new Closure(closure);
  }

  /// Only the first call runs it.
  void run_kept() {
    if (closure_ == nullptr || has_run_) return;
    has_run_ = true;
    run_(closure_);
  }

  [[nodiscard]] bool has_run() const { return has_run_; }

 private:
  void* closure_ = nullptr;
  void (*run_)(void*) = nullptr;
  void (*release_)(void*) = nullptr;
  bool has_run_ = false;
};

template <class Container>
inline constexpr std::size_t element_bytes = [] {
  using Element = typename decltype(storage_of(std::declval<Container&>(), best_fit))::Element;
  return sizeof(std::conditional_t<std::is_void_v<Element>, char, Element>);
}();

template <class>
inline constexpr bool is_never_instantiated = false;

namespace {

/// Which of the instantiations that gpupp saw is running.
template <unsigned long long Loop, class KeyType>
int instance_of(Site site, std::initializer_list<const char*> keys) {
  static const int number = instance_number<Loop, KeyType>(keys.begin(), static_cast<int>(keys.size()));
  if (number < 0) {
    fail_loop(
        site,
        "gpupp has not seen this instantiation of the loop's template; give it the compiler's -D, -I and "
        "-std= options, and leave RTTI on");
  }
  return number;
}

}  // namespace
}  // namespace gpupp::detail

#endif
