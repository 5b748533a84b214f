// The arrays that a gpu loop's list names: where they lie, and how long they are.
#ifndef GPUPP_LOOP_ARRAY_H
#define GPUPP_LOOP_ARRAY_H

#include <cstddef>
#include <limits>
#include <type_traits>
#include <utility>

#include "loop_error.h"
#include "procedure.h"

namespace gpupp::detail {

/// The elements that a variable holds. Behind a pointer, nobody knows how many there are.
template <class T, bool HasLength>
struct Storage {
  using Element = T;
  static constexpr bool has_length = HasLength;

  T* first = nullptr;
  Count length = std::numeric_limits<Count>::max();
  bool is_contiguous = true;
};

/// Ranks overloads: the highest that is viable wins.
template <int Rank>
struct Prefer : Prefer<Rank - 1> {};
template <>
struct Prefer<0> {};

template <class T, std::size_t Length>
Storage<T, true> storage_of(T (&array)[Length], Prefer<2> /*rank*/) {
  return {array, Length};
}

template <class Container, class T = std::remove_pointer_t<decltype(std::declval<Container&>().data())>>
auto storage_of(Container& container, Prefer<2> /*rank*/)
    -> decltype(container.size(), container[0], Storage<T, true>{}) {
  Storage<T, true> storage{container.data(), static_cast<Count>(container.size())};
  if constexpr (std::is_lvalue_reference_v<decltype(container[0])>) {
    // A row of an Eigen matrix has data() and size() too.
    const auto last = container.size() - 1;
    storage.is_contiguous =
        storage.length < 2 || __builtin_addressof(container[last]) == storage.first + last;
  }
  return storage;
}

template <class T>
Storage<T, false> storage_of(T* pointer, Prefer<1> /*rank*/) {
  return {pointer};
}

template <class Owner>
auto storage_of(Owner& owner, Prefer<1> /*rank*/)
    -> decltype(owner[0], storage_of(owner.get(), Prefer<1>{})) {
  return {owner.get()};
}

/// Anything else, so that the loop's own static_assert can say what is wrong.
template <class Other>
Storage<void, false> storage_of(const Other& /*other*/, Prefer<0> /*rank*/) {
  return {};
}

inline constexpr Prefer<2> best_fit{};

/// A listed array in one call.
template <class Held>
struct LoopArray {
  using Element = typename Held::Element;
  static constexpr bool has_length = Held::has_length;

  const char* name;
  Held storage;
  Count stated;    ///< The size in the list; negative if that is invalid.
  Count from = 0;  ///< The first element that the size counts.
};

template <class Held, class Size>
LoopArray<Held> loop_array(const char* name, Held storage, Size size, Count from = 0) {
  return {name, storage, product(size), from};
}

template <class Held>
LoopArray<Held> loop_array(const char* name, Held storage) {
  return {name, storage, storage.length};
}

template <class Declared, class Array>
inline constexpr bool has_elements =
    std::is_same_v<std::remove_const_t<Declared>, std::remove_const_t<typename Array::Element>>;

template <class Row, class = void>
inline constexpr bool is_row_pointer = std::is_pointer_v<Row>;

template <class Row>
inline constexpr bool is_row_pointer<Row, std::void_t<typename Row::element_type>> = true;

template <class Array>
inline constexpr bool has_rows = is_row_pointer<typename Array::Element>;

template <class Size>
Count stated_total(Site site, const char* name, Size size, Count factor) {
  const Count total = product(size, factor);
  if (total < 0) fail_loop(site, "the size of '%s' is negative or too large", name);
  return total;
}

/// Throws unless the array has `parts` times its stated size.
template <class Held>
void check_stated(Site site, const LoopArray<Held>& array, Count parts) {
  const Count needed = stated_total(site, array.name, array.stated, parts);
  if (Held::has_length && (array.from < 0 || needed > array.storage.length - array.from)) {
    fail_loop(site, "'%s' has %lld elements, but the loop needs %lld", array.name, array.storage.length,
              array.from < 0 ? array.from : array.from + needed);
  }
  if (!array.storage.is_contiguous) {
    fail_loop(site, "the elements of '%s' do not follow each other in memory", array.name);
  }
}

}  // namespace gpupp::detail

#endif
