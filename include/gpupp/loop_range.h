// A range-for's range as an array: of its own elements if they lie side by side, or else of their addresses,
// or of the values that it computes.
#ifndef GPUPP_LOOP_RANGE_H
#define GPUPP_LOOP_RANGE_H

#include <bits/stl_iterator_base_types.h>

#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>

#include "loop_array.h"
#include "loop_later_exception.h"
#include "loop_variable.h"

// NOLINTBEGIN(*-reserved-identifier, cert-dcl*, readability-identifier-naming)
namespace __gnu_cxx {
template <class, class>
class __normal_iterator;
}
// NOLINTEND(*-reserved-identifier, cert-dcl*, readability-identifier-naming)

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

template <class Range>
auto end_of(Range& range, Prefer<1> /*rank*/) -> decltype(range.end()) {
  return range.end();
}
template <class Range>
auto end_of(Range& range, Prefer<0> /*rank*/) -> decltype(end(range)) {
  return end(range);
}

template <class Range>
using IteratorOf = decltype(start_of(std::declval<Range&>(), best_fit));
template <class Range>
using Given = decltype(*std::declval<IteratorOf<Range>&>());

/// Those of std::vector, std::string and std::span wrap a pointer.
template <class Iterator>
inline constexpr bool is_plain_iterator = std::is_pointer_v<Iterator>;
template <class T, class Container>
inline constexpr bool is_plain_iterator<__gnu_cxx::__normal_iterator<T*, Container>> = true;

template <class Range, class = void>
inline constexpr bool is_contiguous = is_plain_iterator<IteratorOf<Range>>;
template <class Range>  // Eigen's
inline constexpr bool is_contiguous<Range, std::void_t<decltype(Range::InnerStrideAtCompileTime)>> =
    Range::InnerStrideAtCompileTime == 1 && std::is_lvalue_reference_v<Given<Range>>;

/// Its elements stay where they are, and walking it runs no code of the user's.
template <class Range, class = void>
inline constexpr bool is_container = false;
template <class Range>
inline constexpr bool is_container<Range, std::void_t<typename Range::allocator_type>> = true;

template <class Iterator>
typename Iterator::iterator_concept tag_of(Prefer<2> /*rank*/);
template <class Iterator>
auto tag_of(Prefer<1> /*rank*/)
    -> std::enable_if_t<std::is_base_of_v<std::forward_iterator_tag, typename Iterator::iterator_category>,
                        std::forward_iterator_tag>;
template <class Iterator>
void tag_of(Prefer<0> /*rank*/);

/// `void` if the iterator does not say whether its elements outlive its next step. People tag lasting ones
/// `input` too.
template <class Iterator>
using TagOf = decltype(tag_of<Iterator>(best_fit));

template <class T>
struct ElementPlace {
  T* element;
};

/// A std::vector<bool>, whose elements have no addresses.
template <class Range>
struct WholeRange {
  Range* bits;
};

template <class T>
T& element_at(T* sequence, Count position) {
  return sequence[position];
}
template <class T>
T& element_at(ElementPlace<T>* sequence, Count position) {
  return *sequence[position].element;
}
template <class Range>
auto element_at(WholeRange<Range>* sequence, Count position) {
  return (*sequence->bits)[position];
}

/// As std::vector, which the user's file need not include.
template <class T>
class GrowingArray {
 public:
  GrowingArray() = default;
  GrowingArray(const GrowingArray&) = delete;
  GrowingArray& operator=(const GrowingArray&) = delete;
  ~GrowingArray() { replace(nullptr); }

  template <class Value>
  void append(Value&& value) {
    if (count_ == room_) {
      room_ = 2 * room_ + 8;
      auto* larger = static_cast<T*>(::operator new(static_cast<std::size_t>(room_) * sizeof(T), alignment));
      for (Count at = 0; at < count_; ++at)
        ::new (static_cast<void*>(larger + at)) T(static_cast<T&&>(first_[at]));
      replace(larger);
    }
    ::new (static_cast<void*>(first_ + count_)) T(static_cast<Value&&>(value));
    ++count_;
  }

  [[nodiscard]] T* first_element() const { return first_; }
  [[nodiscard]] Count stored_count() const { return count_; }

 private:
  static constexpr std::align_val_t alignment{alignof(T)};

  void replace(T* elements) {
    for (Count at = 0; at < count_; ++at) first_[at].~T();
    ::operator delete(first_, alignment);
    first_ = elements;
  }

  T* first_ = nullptr;
  Count count_ = 0;
  Count room_ = 0;
};

template <class T>
struct ElementsInPlace {
  T* first;
  Count count;
  Count stored;

  [[nodiscard]] T* first_element() const { return first; }
  [[nodiscard]] Count element_count() const { return count; }
  [[nodiscard]] Count stored_count() const { return stored; }
  void check_writable(Site /*site*/) const {}
};

template <class Range>
struct BitsInPlace : ElementsInPlace<WholeRange<Range>> {
  explicit BitsInPlace(Range& range)
      : ElementsInPlace<WholeRange<Range>>{&whole, static_cast<Count>(range.size()), 1}, whole{&range} {}
  BitsInPlace(const BitsInPlace&) = delete;
  BitsInPlace& operator=(const BitsInPlace&) = delete;

  WholeRange<Range> whole;
};

/// What an iterator gives may lie in it or refer to it, as the number does that an `enumerate` gives.
template <class Iterator>
class KeptIterators {
 public:
  /// A copy that lasts, if there can be one.
  Iterator& keep(Iterator& iterator) {
    if constexpr (std::is_copy_constructible_v<Iterator>) {
      copies_.append(Owner(iterator));
      return *copies_.first_element()[copies_.stored_count() - 1].copy;
    } else {
      return iterator;
    }
  }

 private:
  struct Owner {
    explicit Owner(const Iterator& original) : copy(new Iterator(original)) {}
    Owner(Owner&& other) noexcept : copy(std::exchange(other.copy, nullptr)) {}
    ~Owner() { delete copy; }

    Iterator* copy;
  };

  GrowingArray<Owner> copies_;
};

template <class Range, class Value = std::remove_const_t<std::remove_reference_t<Given<Range>>>>
class ComputedElements : KeptIterators<IteratorOf<Range>>, public GrowingArray<Value> {
 public:
  explicit ComputedElements(Range& range) {
    auto next = start_of(range, best_fit);
    try {
      for (const auto end = end_of(range, best_fit); next != end; ++next)
        this->append(std::is_arithmetic_v<Value> ? *next : *this->keep(next));
    } catch (...) {
      later_.keep_current();
    }
  }

  [[nodiscard]] Count element_count() const { return this->stored_count(); }
  void check_writable(Site /*site*/) const {}

 private:
  LaterException later_;
};

template <class Range, class T = std::remove_reference_t<Given<Range>>>
class ScatteredElements : KeptIterators<IteratorOf<Range>>, public GrowingArray<ElementPlace<T>> {
  using Tag = TagOf<IteratorOf<Range>>;
  static constexpr bool has_lasting_elements =
      is_container<Range> || std::is_base_of_v<std::forward_iterator_tag, Tag>;
  static constexpr bool keeps_values =
      !has_lasting_elements && std::is_copy_constructible_v<T> && !std::is_polymorphic_v<T>;

 public:
  /// A generator gives one object again and again, with new values. Those need copies.
  ScatteredElements(Site site, Range& range) {
    auto next = start_of(range, best_fit);
    const T* last = nullptr;
    try {
      for (const auto end = end_of(range, best_fit); next != end; ++next) {
        T& element = is_container<Range> ? *next : *this->keep(next);  // A tag may promise too much.
        T* const place = __builtin_addressof(element);
        is_generated_ |=
            !has_lasting_elements && (!std::is_void_v<Tag> || place == std::exchange(last, place));
        this->append(ElementPlace<T>{place});
        if constexpr (keeps_values) values_.append(Kept{element});
      }
    } catch (...) {
      later_.keep_current();
    }
    if (!is_generated_) return;
    if constexpr (keeps_values) {
      for (Count at = 0; at < values_.stored_count(); ++at)
        this->first_element()[at].element = __builtin_addressof(values_.first_element()[at].value);
    } else {
      fail_loop(site,
                "the range's elements neither last nor can be copied; move them into a 'std::vector' first");
    }
  }

  [[nodiscard]] Count element_count() const { return this->stored_count(); }

  void check_writable(Site site) const {
    if (is_generated_)
      fail_loop(site,
                "the range gives one object to several iterations, which may write it; loop over indexes, or "
                "make the variable 'const'");
  }

 private:
  struct Kept {
    std::conditional_t<keeps_values, std::remove_const_t<T>, char> value;
  };

  GrowingArray<Kept> values_;
  bool is_generated_ = false;
  LaterException later_;
};

template <class Range>
auto elements_in([[maybe_unused]] Site site, Range& range) {
  using Element = std::remove_reference_t<Given<Range>>;
  if constexpr (is_contiguous<Range>) {
    const auto storage = storage_of(range, best_fit);
    Count count = 0;
    if constexpr (decltype(storage)::has_length) {
      if (storage.length > 0 &&
          address_of(__builtin_addressof(*start_of(range, best_fit))) == address_of(storage.first))
        count = storage.length;
    }
    if (count == 0)
      for ([[maybe_unused]] auto&& element : range) ++count;
    return ElementsInPlace<Element>{count > 0 ? __builtin_addressof(*start_of(range, best_fit)) : nullptr,
                                    count, count};
  } else if constexpr (std::is_lvalue_reference_v<Given<Range>>) {
    return ScatteredElements<Range>(site, range);
  } else if constexpr (is_container<Range> && std::is_class_v<Element> &&
                       std::is_convertible_v<Element, bool>) {
    return BitsInPlace<Range>(range);
  } else {
    return ComputedElements<Range>(range);
  }
}

}  // namespace gpupp::detail

#endif
