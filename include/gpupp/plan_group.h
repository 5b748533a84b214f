// Hands the fields of a group's items to the runtime.
#ifndef GPUPP_PLAN_GROUP_H
#define GPUPP_PLAN_GROUP_H

#include <cstddef>
#include <cstring>
#include <type_traits>
#include <utility>
#include <vector>

#include "plan_item.h"
#include "procedure.h"

namespace gpupp::plan {

/// A type that is no scalar has the same name on the device. A pointer means nothing there.
template <class T>
constexpr detail::Type type_named(const char* name) {
  if constexpr (std::is_pointer_v<T>) {
    return detail::type_of<std::size_t>();
  } else {
    return detail::type_of<T>(detail::Named<T>{name});
  }
}

template <class Item>
class GroupOf : public Group {
 public:
  using Group::Group;

  template <class T>
  void add_values(T Item::*field) {
    auto* column = static_cast<T*>(add_column());
    for (std::size_t at = 0; at < size(); ++at) copy(item(at).*field, column[at]);
  }

  /// `count(item)` is in objects of type T, which holds the elements in `Rank` extents.
  template <int Rank, class T, class Size>
  void add_global(T* Item::*field, Size count) {
    add_array(item(0).*field, elements<Rank, T>(count(item(0))));
  }

  /// `can_undo`: plan_undo_locals() keeps an item's slice from being copied back.
  template <int Rank, class T, class Size>
  void add_slices(T* Item::*field, Size count, bool can_undo) {
    std::vector<Slice> slices(size());
    for (std::size_t at = 0; at < size(); ++at)
      slices[at] = {item(at).*field, elements<Rank, T>(count(item(at)))};
    add_packed(std::move(slices), can_undo);
  }

  /// Gives each item a copy of the variable of a reference or a reduction.
  template <class T>
  T* add_copies(const T& variable) {
    auto* copies = static_cast<T*>(add_column());
    for (std::size_t at = 0; at < size(); ++at) copy(variable, copies[at]);
    return copies;
  }

  /// The last item that changed its copy sets the variable.
  template <class T, class Copy>
  void keep_changes([[maybe_unused]] T& variable, [[maybe_unused]] const Copy* copies) const {
    if constexpr (!std::is_const_v<T>) {
      for (std::size_t at = size(); at-- > 0;) {
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal bytes are wanted, not equal values.
        if (std::memcmp(&variable, copies + at, sizeof(T)) != 0) return copy(copies[at], variable);
      }
    }
  }

  template <class T>
  void merge(std::size_t position, T* copies) const {
    const Exclusion exclusion(stage_);
    for (std::size_t at = 0; at < size(); ++at) merge_value(position, copies + at);
  }

 private:
  [[nodiscard]] const Item& item(std::size_t at) const { return item_of<Item>(entry(at)); }

  template <class T>
  static void copy(const T& from, T& to) {
    std::memcpy(static_cast<void*>(&to), &from, sizeof(T));
  }

  template <int Rank, class T>
  static Count elements(Count objects) {
    return detail::array_argument<Rank>(static_cast<T*>(nullptr), objects, 0).count;
  }
};

}  // namespace gpupp::plan

#endif
