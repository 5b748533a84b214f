// What a lowered procedure in place is made of, and the arguments that its caller gives it.
#ifndef GPUPP_PROCEDURE_H
#define GPUPP_PROCEDURE_H

#include <cstddef>
#include <initializer_list>
#include <limits>
#include <type_traits>

#include "launch.h"
#include "procedure_column.h"
#include "procedure_fold.h"
#include "same_tokens.h"
#include "types.h"

namespace gpupp::detail {

/// `count` values from `first` on. The arithmetic wraps in T.
template <class T, bool IsUnit>
struct Range {
  T first;
  Count count;
  Count step;
};

/// A step of 1 is part of the type, so that the compiler can vectorise the item loop.
template <class T>
constexpr Range<T, true> range(T first, Count count) {
  return {first, count, 1};
}

template <class T>
constexpr Range<T, false> range(T first, Count count, Count step) {
  return {first, count, step};
}

/// The type of one item's value of an argument.
template <class T>
struct ValueType {
  using type = T;
};
template <class T>
struct ValueType<Items<T>> {
  using type = T;
};
template <class T, bool IsUnit>
struct ValueType<Range<T, IsUnit>> {
  using type = T;
};

template <class Declared, class Given>
inline constexpr bool is_value_of =
    std::is_same_v<std::remove_cv_t<Declared>, typename ValueType<Given>::type>;

/// Both are pointers; `Declared` may add const.
template <class Declared, class Given>
inline constexpr bool is_array_of =
    std::is_same_v<const std::remove_pointer_t<Declared>, const std::remove_pointer_t<Given>>&&
        std::is_convertible_v<Given, Declared>;

/// What `Pointer` points to, without its first `Rank` extents.
template <class Pointer, int Rank>
struct ElementType {
  using type = std::remove_extent_t<typename ElementType<Pointer, Rank - 1>::type>;
};
template <class Pointer>
struct ElementType<Pointer, 0> {
  using type = std::remove_pointer_t<Pointer>;
};
template <class Pointer, int Rank>
using Element = typename ElementType<Pointer, Rank>::type;

template <class T>
inline constexpr Role index_role = std::is_integral_v<T> ? Role::index : Role::value;

template <class T>
constexpr unsigned access_to(unsigned declared) {
  return std::is_const_v<T> ? declared & ~(writes | overwrites | atomics | tally) : declared;
}

/// Negative if a factor is negative or the product overflows.
template <class... Factors>
constexpr Count product(Factors... factors) {
  static_assert(((std::is_integral_v<Factors> || std::is_enum_v<Factors>)&&...),
                "gpupp: the size of an array must be an integer");
  Count result = 1;
  bool has_zero = false;
  bool overflows = false;
  for (const Count factor : {Count{1}, static_cast<Count>(factors)...}) {
    if (factor < 0) return -1;
    has_zero = has_zero || factor == 0;
    overflows = __builtin_mul_overflow(result, factor, &result) || overflows;
  }
  if (has_zero) return 0;
  return overflows ? -1 : result;
}

inline void* untyped(const volatile void* data) { return const_cast<void*>(data); }

template <class T>
Argument value_argument(const T& value) {
  return {untyped(__builtin_addressof(value))};
}

template <class T>
Argument value_argument(const Items<T>& items) {
  return {untyped(items.data), items.count, items.stride};
}

template <class T, bool IsUnit>
Argument index_argument(const Range<T, IsUnit>& values) {
  static_assert(std::is_integral_v<T>, "gpupp: a range must be of integers");
  return {nullptr, values.count, 0, static_cast<Count>(values.first), values.step};
}

template <class T>
Argument index_argument(const Items<T>& items) {
  static_assert(!std::is_integral_v<T>, "gpupp: an integer '_range' parameter takes a range");
  return value_argument(items);
}

/// `count` and `row` are in objects of type T, which holds elements in `Rank` extents.
template <int Rank, class T>
Argument array_argument(T* data, Count count, Count row) {
  constexpr std::size_t element_bytes = sizeof(Element<T*, Rank>);
  constexpr std::size_t elements = sizeof(T) / element_bytes;
  return {untyped(data), product(count, elements), product(row, elements)};
}

/// The same for the objects [first, end).
template <int Rank, class T>
Argument array_argument(T* data, Count first, Count end, Count row, bool is_unsure) {
  // No address lies further from another, and an estimate is no error for being too large.
  constexpr Count reach = (Count{1} << 60) / static_cast<Count>(sizeof(T));
  if (is_unsure && first < -reach) first = -reach;
  if (is_unsure && end > reach) end = reach;
  const bool is_empty = first >= end;
  const bool overflows = first < -reach || end > reach;
  Argument argument = array_argument<Rank>(data, is_empty ? 0 : overflows ? -1 : end - first, row);
  constexpr std::size_t element_bytes = sizeof(Element<T*, Rank>);
  if (!is_empty && !overflows) argument.start = first * static_cast<Count>(sizeof(T) / element_bytes);
  argument.is_unsure = is_unsure;
  return argument;
}

/// The same for `count` objects from 0 on, of which a negative number stays invalid.
template <int Rank, class T>
Argument array_argument(T* data, Count count, Count row, bool is_unsure) {
  return count < 0 ? array_argument<Rank>(data, count, row)
                   : array_argument<Rank>(data, 0, count, row, is_unsure);
}

/// An end of an array's elements, which may be negative.
template <class T>
constexpr Count bound(T value) {
  static_assert(std::is_integral_v<T> || std::is_enum_v<T>, "gpupp: the size of an array must be an integer");
  return static_cast<Count>(value);
}

constexpr Argument overwritten_if(bool condition, Argument array) {
  array.may_overwrite = condition;
  return array;
}

constexpr Argument checked_if(bool may_meet, bool may_stray, Argument array) {
  array.may_meet = may_meet;
  array.may_stray = may_stray;
  return array;
}

/// Gives the items their values of one parameter. The host runs a row of the nest at a time: it calls
/// seek(item, period), where the value changes every `period` items, and then next() for each item.
template <class T>
struct Reader {
  T value;
  void seek(Count /*item*/, Count /*period*/) const {}
  [[nodiscard]] const T& current() const { return value; }
  [[nodiscard]] const T& next() const { return value; }
};

template <class T>
struct Reader<Items<T>> {
  Items<T> items;
  const char* at = nullptr;
  void seek(Count item, Count /*period*/) {
    at = reinterpret_cast<const char*>(items.data) + item * items.stride;
  }
  const T& next() {
    const char* value = at;
    at += items.stride;
    return *reinterpret_cast<const T*>(value);
  }
  const T& current() { return next(); }
};

template <class T, bool IsUnit>
struct Reader<Range<T, IsUnit>> {
  using Bits = unsigned long long;
  Range<T, IsUnit> values;
  T value = T();
  void seek(Count item, Count period) {
    const auto position = static_cast<Bits>(item / period % values.count);
    value = static_cast<T>(static_cast<Bits>(values.first) + position * static_cast<Bits>(values.step));
  }
  /// For an outer index, which stays the same along a row.
  [[nodiscard]] T current() const { return value; }
  T next() {
    const T result = value;
    if constexpr (IsUnit) {
      value = static_cast<T>(value + 1);
    } else {
      value = static_cast<T>(static_cast<Bits>(value) + static_cast<Bits>(values.step));
    }
    return result;
  }
};

template <class T>
Reader<T> reader(const T& argument) {
  return {argument};
}

/// How many values an index takes; 1 for one that turned out to be a column.
template <class T, bool IsUnit>
constexpr Count count_of(const Range<T, IsUnit>& values) {
  return values.count;
}
template <class T>
constexpr Count count_of(const Items<T>& /*items*/) {
  return 1;
}

/// Where the row of the nest that holds `item` ends, or `end` if that is sooner.
template <class T, bool IsUnit>
constexpr Count row_end(const Range<T, IsUnit>& inner, Count item, Count end) {
  const Count rest = inner.count - item % inner.count;
  return rest < end - item ? item + rest : end;
}
template <class T>
constexpr Count row_end(const Items<T>& /*inner*/, Count /*item*/, Count end) {
  return end;
}

/// Tells the runtime where the item loop stopped, at no cost to that loop.
struct Bookmark {
  Count& kept;
  const Count& item;
  ~Bookmark() { kept = item; }
};

/// Makes a lambda's symbols, and those of its statics, depend on a hash of its text. Two translation units
/// may hold different translations of one inline function, and the linker must not mix them.
template <unsigned long long Hash>
struct Content {};

/// Counts the items, checks the columns' lengths and launches.
bool run_items(Procedure& procedure, const Placement& placement, const Argument* arguments, HostItems host,
               void* closure);

template <class Host>
bool run(Procedure& procedure, const Placement& placement, const Argument* arguments, Host host) {
  const HostItems call = [](void* closure, Count& item, Count end, void* const* folds) {
    (*static_cast<Host*>(closure))(item, end, folds);
  };
  return run_items(procedure, placement, arguments, call, &host);
}

}  // namespace gpupp::detail

#endif
