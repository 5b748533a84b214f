// The elements of a range-for, side by side in memory: the range's own if they lie so, or else copies.
#ifndef GPUPP_LOOP_RANGE_H
#define GPUPP_LOOP_RANGE_H

#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>

#include "loop_array.h"

namespace gpupp::detail {

// As a range-for finds them, without <iterator>.
template <class T, std::size_t Length>
T* start_of(T (&array)[Length], Prefer<2> /*rank*/) {
  return array;
}
template <class Range>
auto start_of(Range& range, Prefer<1> /*rank*/) -> decltype(range.begin()) {
  return range.begin();
}
template <class Range>
auto start_of(Range& range, Prefer<0> /*rank*/) -> decltype(begin(range)) {
  return begin(range);
}

template <class Iterator, class = void>
struct ElementBehind {
  using type = std::remove_reference_t<decltype(*std::declval<Iterator&>())>;
};
/// An iterator of std::vector<bool> gives a proxy.
template <class Iterator>
struct ElementBehind<Iterator, std::enable_if_t<!std::is_reference_v<decltype(*std::declval<Iterator&>())>,
                                                std::void_t<typename Iterator::value_type>>> {
  using type = typename Iterator::value_type;
};

template <class T>
inline constexpr bool is_map_entry = false;
template <class Key, class Value>
inline constexpr bool is_map_entry<std::pair<const Key, Value>> = std::is_copy_assignable_v<Value>;

template <class Range>
class Elements {
  using Iterator = decltype(start_of(std::declval<Range&>(), best_fit));
  using Element = typename ElementBehind<Iterator>::type;
  using Copy = std::remove_const_t<Element>;
  static constexpr bool has_places = std::is_lvalue_reference_v<decltype(*std::declval<Iterator&>())>;

 public:
  explicit Elements(Range& range) {
    if (!lie_in_storage(range) && !lie_side_by_side(range)) copy(range);
  }
  Elements(const Elements&) = delete;
  Elements& operator=(const Elements&) = delete;
  ~Elements() {
    if constexpr (!std::is_array_v<Copy>) {
      for (Count at = 0; copies_ != nullptr && at < count_; ++at) copies_[at].~Copy();
    }
    ::operator delete (copies_, std::align_val_t{alignof(Copy)});
  }

  [[nodiscard]] Element* first_element() const { return first_; }
  [[nodiscard]] Count element_count() const { return count_; }

  /// For a loop that assigns the elements.
  void write_back([[maybe_unused]] Range& range) const {
    if (copies_ == nullptr) return;
    const Copy* next = copies_;
    for (auto&& element : range) {
      if constexpr (std::is_assignable_v<decltype(element), const Copy&>) {
        element = *next++;
      } else if constexpr (is_map_entry<Element>) {
        element.second = next++->second;
      } else if constexpr (has_places && !std::is_const_v<Element>) {
        __builtin_memcpy(untyped(__builtin_addressof(element)), next++, sizeof(Copy));
      }
    }
  }

 private:
  bool lie_in_storage(Range& range) {
    const auto storage = storage_of(range, best_fit);
    using Held = std::remove_const_t<decltype(storage)>;
    if constexpr (has_places && Held::has_length &&
                  std::is_convertible_v<typename Held::Element*, Element*>) {
      first_ = storage.first;
      count_ = storage.length;
      return count_ == 0 ||
             (storage.is_contiguous && __builtin_addressof(*start_of(range, best_fit)) == first_);
    } else {
      return false;
    }
  }

  /// Only a range of pointers is walked here, as another may give its elements just once.
  bool lie_side_by_side([[maybe_unused]] Range& range) {
    if constexpr (std::is_pointer_v<Iterator>) {
      first_ = start_of(range, best_fit);
      count_ = 0;
      for ([[maybe_unused]] auto&& element : range) ++count_;
    }
    return std::is_pointer_v<Iterator>;
  }

  void copy(Range& range) {
    if constexpr (std::is_copy_constructible_v<Copy>) {
      Count room = 0;
      count_ = 0;
      for (auto&& element : range) {
        if (count_ == room) make_room(room = 2 * room + 8);
        ::new (static_cast<void*>(copies_ + count_)) Copy(element);
        ++count_;
      }
      first_ = copies_;
    } else {
      throw error("the elements of a gpu loop's range neither lie side by side nor can be copied");
    }
  }

  void make_room(Count room) {
    constexpr std::align_val_t alignment{alignof(Copy)};
    auto* larger =
        static_cast<Copy*>(::operator new(static_cast<std::size_t>(room) * sizeof(Copy), alignment));
    for (Count at = 0; at < count_; ++at) {
      ::new (static_cast<void*>(larger + at)) Copy(static_cast<Copy&&>(copies_[at]));
      copies_[at].~Copy();
    }
    ::operator delete(copies_, alignment);
    copies_ = larger;
  }

  Element* first_ = nullptr;
  Count count_ = 0;
  Copy* copies_ = nullptr;
};

template <class Range>
Elements<Range> elements_in(Range& range) {
  return Elements<Range>(range);
}

}  // namespace gpupp::detail

#endif
