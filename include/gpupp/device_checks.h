// What translated loops use to have the C++ compiler confirm that the device's code means the same.
#ifndef GPUPP_DEVICE_CHECKS_H
#define GPUPP_DEVICE_CHECKS_H

#include <cstddef>
#include <initializer_list>
#include <limits>
#include <type_traits>
#include <utility>

#define GPUPP_TEXT_OF(...) #__VA_ARGS__
#define GPUPP_SAME_TOKENS(left, right) \
  ::gpupp::detail::same_but_for_blanks(GPUPP_TEXT_OF(left), GPUPP_TEXT_OF(right))
#define GPUPP_IS_ONE_OPERAND(macro) ::gpupp::detail::is_one_operand(GPUPP_TEXT_OF(macro))

namespace gpupp::detail {

constexpr bool same_but_for_blanks(const char* left, const char* right) {
  for (;; ++left, ++right) {
    while (*left == ' ') ++left;
    while (*right == ' ') ++right;
    if (*left != *right) return false;
    if (*left == '\0') return true;
  }
}

/// Whether an expression has no binary operator outside parentheses, so that its value can stand for its
/// text.
constexpr bool is_one_operand(const char* text) {
  while (*text == '-' || *text == '+' || *text == '~' || *text == ' ') ++text;
  const bool is_number = (*text >= '0' && *text <= '9') || *text == '.';
  const bool is_hex = text[0] == '0' && (text[1] | ' ') == 'x';
  int depth = 0;
  char previous = ' ';
  for (; *text != '\0'; previous = *text++) {
    depth += *text == '(' ? 1 : *text == ')' ? -1 : 0;
    if (depth > 0 || (is_number && (previous | ' ') == (is_hex ? 'p' : 'e'))) continue;
    for (const char* sign = "+-*/%<>&|^?=,"; *sign != '\0'; ++sign) {
      if (*text == *sign) return false;
    }
  }
  return true;
}

/// Whether this compiler works out a call's last argument first. Not constexpr, which may go the other way.
inline bool arguments_run_backwards() {
  int clock = 0;
  const auto tick = [&clock] { return ++clock; };
  return [](int first, int second) { return second < first; }(tick(), tick());
}

template <class First, class Second>
constexpr bool is_same_object(const First& first, const Second& second) {
  return static_cast<const volatile void*>(&first) == &second;
}

/// `second` may be overloaded.
template <class Function>
constexpr bool is_same_function(Function& first, std::remove_reference_t<Function>& second) {
  return &first == &second;
}

/// The type of arithmetic on values of these types.
template <class... Types>
using Sum = decltype((0 + ... + std::declval<Types>()));

template <class T, std::size_t size>
using ArrayOf = T[size];  // NOLINT(*-avoid-c-arrays): it spells the user's array.

template <class T, class... Others>
constexpr bool is_one_of = (std::is_same_v<std::remove_cv_t<T>, Others> || ...);

template <long size>
constexpr long array_size = size;

template <class T>
constexpr bool is_device_number = std::is_arithmetic_v<T> || std::is_enum_v<T>;

/// Then if the device has one type for T and for Scalar.
template <class T, class Scalar, class Then, class Else>
using IfSameScalar = std::conditional_t<sizeof(T) == sizeof(Scalar) &&
                                            std::is_floating_point_v<T> == std::is_floating_point_v<Scalar> &&
                                            std::is_signed_v<T> == std::is_signed_v<Scalar> &&
                                            std::is_same_v<T, bool> == std::is_same_v<Scalar, bool>,
                                        Then, Else>;

/// Places members as OpenCL C does.
class Layout {
 public:
  constexpr explicit Layout(std::size_t alignment) : alignment_(alignment) {}

  /// Gives the member's offset. Members that overlap all start at 0.
  template <class Member>
  constexpr std::size_t add(bool overlaps) {
    const std::size_t offset = overlaps ? 0 : round_up(size_, alignof(Member));
    if (offset + sizeof(Member) > size_) size_ = offset + sizeof(Member);
    if (alignof(Member) > alignment_) alignment_ = alignof(Member);
    return offset;
  }

  template <class T>
  [[nodiscard]] constexpr bool is_that_of() const {
    return alignof(T) == alignment_ && sizeof(T) == round_up(size_ == 0 ? 1 : size_, alignment_);
  }

 private:
  static constexpr std::size_t round_up(std::size_t size, std::size_t unit) {
    return (size + unit - 1) / unit * unit;
  }

  std::size_t alignment_;
  std::size_t size_ = 0;
};

/// `offsets` has those of all members of T, or none if they cannot be had.
template <class T, std::size_t alignment, class... Members>
constexpr bool has_struct_layout(std::initializer_list<std::size_t> offsets) {
  Layout layout(alignment);
  const std::size_t* actual = offsets.begin();
  for (const std::size_t expected : std::initializer_list<std::size_t>{layout.add<Members>(false)...}) {
    if (actual != offsets.end() && *actual++ != expected) return false;
  }
  return layout.is_that_of<T>();
}

template <class T, std::size_t alignment, class... Members>
constexpr bool has_union_layout(std::initializer_list<std::size_t> /*offsets*/) {
  Layout layout(alignment);
  (layout.add<Members>(true), ...);
  return layout.is_that_of<T>();
}

}  // namespace gpupp::detail

#endif
