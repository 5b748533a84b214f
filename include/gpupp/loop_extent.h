// How much of an array a call of a gpu loop gives the device, and what the host confirms before that call.
#ifndef GPUPP_LOOP_EXTENT_H
#define GPUPP_LOOP_EXTENT_H

#include <initializer_list>

#include "footprint.h"
#include "loop_array.h"
#include "loop_variable.h"

namespace gpupp::detail {

struct NamedBytes {
  const char* name;
  Address begin;
  Count size;
};

/// Elements are counted from `base`.
struct Extent {
  const char* name;
  Address base;
  Count element_bytes;
  Count first_element = 0;
  Count end_element = 0;
  Count existing = -1;     ///< How many elements the variable itself knows of, or -1.
  bool is_unsure = false;  ///< The extent is an estimate, and may reach beyond the allocation.
  bool may_stray = false;  ///< Nothing has shown that the loop stays within a stated size.
  Count touched_first = 0, touched_end = 0, written_first = 0, written_end = 0;
};

Extent extent_of(const char* name, Address base, Count element_bytes, Count bytes);

/// The list gives `bytes` from `start`. The variable knows of `existing` bytes from its own start, or that is
/// -1.
Extent stated_extent(const char* name, Address base, Count element_bytes, Address start, Count bytes,
                     Count existing);

template <class Held>
Extent extent_of(const char* name, Address base, Count element_bytes, const LoopArray<Held>& array) {
  using Element = typename Held::Element;
  constexpr Count size = sizeof(std::conditional_t<std::is_void_v<Element>, char, Element>);
  Address first = address_of(array.storage.first);
  const Count known =
      Held::has_length && array.stated > array.storage.length ? array.storage.length : array.stated;
  return stated_extent(name, base, element_bytes, moved(first, array.from * size), product(known, size),
                       Held::has_length ? first - base + array.storage.length * size : -1);
}

/// Throws if the subscripts cannot be followed in this call.
Extent inferred_extent(Site site, const char* name, Address base, Count element_bytes,
                       const Footprint& footprint);

/// Throws if the loop surely leaves a stated size. Where it may, a container travels whole.
void settle_extent(Site site, Extent& extent, const Footprint& footprint);

/// The same for an array of which each of `items` iterations has such an extent for itself.
void settle_parts(Site site, Extent& extent, const Footprint& footprint, Count items);

template <class T>
T* elements_of(const Extent& extent) {
  return reinterpret_cast<T*>(extent.base);
}

NamedBytes touched_bytes(const Extent& extent);
NamedBytes written_bytes(const Extent& extent);

enum class Use : unsigned char {
  header,    ///< Read before the first iteration.
  value,     ///< Copied for the iterations.
  variable,  ///< Written, in copies.
  array,
  written_array,
  header_result,  ///< Written before the first iteration.
};

struct UsedBytes {
  int object;  ///< The rules have compared the bytes of one object.
  Use use;
  NamedBytes bytes;
};

/// Throws if a copy and its original could come apart.
void check_apart(Site site, std::initializer_list<UsedBytes> all);

/// The whole header runs before the first iteration, so it must leave the body's arrays alone. This is what
/// one of them was at the first look.
struct ArrayWatch {
  NamedBytes bytes{};
  unsigned long long hash = 0;
  Count looks = 0;
};

/// What the header may write. With a size of 0, that is anywhere in the array that `begin` points into.
struct HandedBytes {
  Address begin;
  Count size;
};

/// For each trip of the header, since it may put back what it has changed. It can change an array that
/// `is_exposed` or is `handed` to it. False if comparing that at every trip has become too dear: the trips so
/// far must then run, and the others each right after its header.
bool look_at(Site site, ArrayWatch& watch, const Extent& now, bool is_exposed = false,
             std::initializer_list<HandedBytes> handed = {});
void check_unchanged(Site site, const ArrayWatch& watch, const Extent& now);

/// Giving up early at a minimum or a maximum is right only while what is added up cannot be negative.
template <class Number>
void check_not_negative(Site site, const char* name, const Number* numbers, Count first, Count end) {
  read_on_host(numbers + first, (end - first) * sizeof(Number));
  for (Count at = first; at < end; ++at) {
    if (compare<Relation::less>(numbers[at], 0))
      fail_loop(site, "'%s' holds a negative number, so stopping early makes iterations depend on each other",
                name);
  }
}

template <class Number>
void check_not_negative(Site site, const Extent& extent) {
  if (extent.is_unsure)
    fail_loop(site, "gpupp must search '%s' for negative numbers; list it with its size", extent.name);
  check_not_negative(site, extent.name, elements_of<const Number>(extent), extent.first_element,
                     extent.end_element);
}

}  // namespace gpupp::detail

#endif
