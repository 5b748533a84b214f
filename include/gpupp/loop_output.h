// How the glue of a gpu loop describes a call of printf, whose arguments may be any.
#ifndef GPUPP_LOOP_OUTPUT_H
#define GPUPP_LOOP_OUTPUT_H

#include <type_traits>

#include "launch.h"

namespace gpupp::detail {

/// As fprintf.
void print_formatted(void* file, const char* format, ...);

/// A number lies in the low bits of its word.
template <class T>
T next_value(OutputValues& values) {
  if constexpr (std::is_pointer_v<T>) {
    return *values.next_text++;
  } else if constexpr (std::is_floating_point_v<T>) {
    using Bits = std::conditional_t<sizeof(T) == sizeof(unsigned), unsigned, unsigned long>;
    return __builtin_bit_cast(T, next_value<Bits>(values));
  } else {
    return static_cast<T>(*values.next_word++);
  }
}

/// The first of `Arguments` is the format.
template <class... Arguments>
void print_with(void* file, OutputValues values) {
  // Only braces have their arguments evaluated in order.
  struct InOrder {
    explicit InOrder(void* to, Arguments... arguments) { print_formatted(to, arguments...); }
  };
  [[maybe_unused]] const InOrder call{file, next_value<Arguments>(values)...};
}

}  // namespace gpupp::detail

#endif
