// The arrays of a gpu loop on the host: where they lie, how long they are, and what is checked before a call.
#ifndef GPUPP_LOOP_ARRAY_H
#define GPUPP_LOOP_ARRAY_H

#include <cstddef>
#include <initializer_list>
#include <limits>
#include <type_traits>
#include <utility>

#include "loop_error.h"
#include "procedure.h"
#include "resident.h"
#include "trip_count.h"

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

/// An array parameter in one call.
template <class Held>
struct LoopArray {
  using Element = typename Held::Element;
  static constexpr bool has_length = Held::has_length;

  const char* name;
  Held storage;
  Count stated;  ///< The size in the annotation; negative if that is invalid.
};

template <class Held, class Size>
LoopArray<Held> loop_array(const char* name, Held storage, Size size) {
  return {name, storage, product(size)};
}

template <class Held>
LoopArray<Held> loop_array(const char* name, Held storage) {
  return {name, storage, storage.length};
}

template <class Array>
using ElementOf = std::remove_const_t<typename Array::Element>;

template <class Declared, class Array>
inline constexpr bool has_elements = std::is_same_v<std::remove_const_t<Declared>, ElementOf<Array>>;

template <class Array>
inline constexpr bool is_writable = !std::is_const_v<typename Array::Element>;

template <class Held>
Count stated_size(const LoopArray<Held>& array) {
  return array.stated;
}

/// The first of `parts` times the stated size elements, for a procedure that takes them as T. Only an array
/// that the body never writes loses its const here.
template <class T, class Held>
T* checked_data(Site site, const LoopArray<Held>& array, Count parts = 1) {
  const Count needed = product(array.stated, parts);
  if (needed < 0) fail_loop(site, "the size of '%s' is negative or too large", array.name);
  if (needed > array.storage.length) {
    fail_loop(site, "'%s' has %lld elements, but the loop needs %lld", array.name, array.storage.length,
              needed);
  }
  if (!array.storage.is_contiguous) {
    fail_loop(site, "the elements of '%s' do not follow each other in memory", array.name);
  }
  return static_cast<T*>(untyped(array.storage.first));
}

/// For an array whose element `array[i]` every iteration is sure to use.
template <class Held, class Index>
void check_reach(Site site, const LoopArray<Held>& array, const Progression<Index>& indexes) {
  if (array.stated < 0) return;  // checked_data() has the better words.
  for (const Wide index : {indexes.at(0), indexes.at(indexes.count - 1)}) {
    if (index < 0 || index >= array.stated) {
      fail_loop(site, "the loop uses %s[%lld], but the size of '%s' is %lld", array.name,
                static_cast<long long>(index), array.name, array.stated);
    }
  }
}

/// How many bytes of the stated size are known to exist.
template <class Held>
std::size_t bytes_of(const LoopArray<Held>& array) {
  const Count elements = array.stated < array.storage.length ? array.stated : array.storage.length;
  const Count bytes = product(elements, sizeof(*array.storage.first));
  return bytes < 0 ? 0 : static_cast<std::size_t>(bytes);
}

/// Throws if the header's `text`, which lies at `address`, is part of an array that the body writes.
/// Otherwise makes it current on the host.
template <class... Arrays>
void check_header_address(Site site, const char* text, const volatile void* address,
                          const Arrays&... written) {
  [[maybe_unused]] const auto check = [&](const auto& array) {
    const std::size_t offset =
        reinterpret_cast<std::size_t>(address) - reinterpret_cast<std::size_t>(array.storage.first);
    if (offset < bytes_of(array)) {
      fail_loop(site, "the loop's header reads '%s', which lies in '%s', an array that the body writes", text,
                array.name);
    }
  };
  (check(written), ...);
  read_on_host(const_cast<const void*>(address), 1);
}

/// The same for an object. A constant comes by value, as a `static const` member may have no address.
template <class Declared, class... Arrays>
void check_header_object(
    Site site, const char* text,
    std::conditional_t<std::is_const_v<Declared> && std::is_scalar_v<Declared>, Declared, const Declared&>
        object,
    const Arrays&... written) {
  check_header_address(site, text, __builtin_addressof(object), written...);
}

/// The same for what a pointer or a container leads to.
template <class Held, class... Arrays>
void check_header_storage(Site site, const char* text, Held storage, const Arrays&... written) {
  if (storage.first != nullptr) check_header_address(site, text, storage.first, written...);
  if constexpr (Held::has_length)
    read_on_host(untyped(storage.first), storage.length * sizeof(*storage.first));
}

template <class Held>
unsigned long long fingerprint(const LoopArray<Held>& array) {
  const auto* bytes = static_cast<const unsigned char*>(untyped(array.storage.first));
  unsigned long long hash = 0xcbf29ce484222325;  // FNV-1a
  for (std::size_t at = 0, end = bytes_of(array); at < end; ++at) hash = (hash ^ bytes[at]) * 0x100000001b3;
  return hash;
}

/// The whole header runs before the first iteration, so it must leave the body's input alone.
template <class Held>
void check_unchanged(Site site, const LoopArray<Held>& array, unsigned long long before) {
  if (fingerprint(array) != before) {
    fail_loop(site, "the loop's header changes '%s', which the body uses; fill it before the loop",
              array.name);
  }
}

/// Stopping early at a min or max reduction is right only while what is added up cannot be negative.
template <class Held>
void check_not_negative(Site site, const LoopArray<Held>& array) {
  using Number = std::remove_all_extents_t<typename Held::Element>;
  const auto* numbers = static_cast<const Number*>(untyped(array.storage.first));
  read_on_host(numbers, bytes_of(array));
  for (std::size_t at = 0, end = bytes_of(array) / sizeof(Number); at < end; ++at) {
    if (compare<Relation::less>(numbers[at], 0)) {
      fail_loop(site, "'%s' holds a negative number, so stopping early makes iterations depend on each other",
                array.name);
    }
  }
}

}  // namespace gpupp::detail

#endif
