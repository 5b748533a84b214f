// One call of a procedure, as the parts of the runtime see it.
#ifndef GPUPP_RUNTIME_CALL_H
#define GPUPP_RUNTIME_CALL_H

#include <cstddef>
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <vector>

#include "gpupp/launch.h"

namespace gpupp::detail {

/// How many parts of that size cover `whole`.
constexpr std::size_t parts(std::size_t whole, std::size_t part) { return (whole + part - 1) / part; }

struct ItemRange {
  Count begin = 0;
  Count end = 0;
  [[nodiscard]] Count size() const { return end - begin; }
};

struct Bytes {
  std::byte* begin = nullptr;
  std::byte* end = nullptr;

  [[nodiscard]] std::size_t size() const { return end - begin; }
  [[nodiscard]] bool overlaps(Bytes other) const {
    return std::less()(begin, other.end) && std::less()(other.begin, end);
  }
  [[nodiscard]] bool contains(Bytes other) const {
    return !std::less()(other.begin, begin) && !std::less()(end, other.end);
  }
};

struct Call {
  const Procedure& procedure;
  const Launch& launch;
  /// For each parameter, the memory to which it is clipped if it is unsure. Empty if none is.
  std::vector<Bytes> limits = {};

  [[nodiscard]] int size() const { return procedure.parameters.size; }
  [[nodiscard]] const Parameter& parameter(int number) const { return procedure.parameters[number]; }
  [[nodiscard]] const Argument& argument(int number) const { return launch.arguments[number]; }
  [[nodiscard]] ItemRange items() const { return {0, launch.items}; }
  [[nodiscard]] bool is_exact() const { return launch.host == nullptr; }

  [[nodiscard]] bool is_array(int number) const {
    return parameter(number).role == Role::global || parameter(number).role == Role::local;
  }
  [[nodiscard]] bool may_write(int number) const {
    return (parameter(number).access & (writes | overwrites | atomics | tally)) != 0;
  }
  /// Whether the device reads the parameter from a buffer.
  [[nodiscard]] bool is_in_memory(int number) const {
    constexpr std::size_t largest_argument = 128;
    return is_array(number) ||
           (parameter(number).role == Role::value &&
            (argument(number).stride != 0 || parameter(number).type.size > largest_argument));
  }
  /// The first pivot parameter that has an element for every item, or -1.
  [[nodiscard]] int pivot_parameter() const {
    for (int number = 0; number < size(); ++number)
      if (parameter(number).role == Role::global && (parameter(number).access & pivot) != 0 &&
          parameter(number).type.scalar != Scalar::none && argument(number).data != nullptr &&
          !argument(number).is_unsure && argument(number).start <= 0 &&
          argument(number).start + argument(number).count >= launch.items)
        return number;
    return -1;
  }
};

/// Calls `visitor` with a zero of the C++ type that `scalar` stands for.
template <class Visitor>
auto visit_scalar(Scalar scalar, const Visitor& visitor) {
  // NOLINTBEGIN(bugprone-branch-clone): the types differ.
  switch (scalar) {
    case Scalar::boolean:
      return visitor(bool{});
    case Scalar::i8:
      return visitor(std::int8_t{});
    case Scalar::u8:
      return visitor(std::uint8_t{});
    case Scalar::i16:
      return visitor(std::int16_t{});
    case Scalar::u16:
      return visitor(std::uint16_t{});
    case Scalar::i32:
      return visitor(std::int32_t{});
    case Scalar::u32:
      return visitor(std::uint32_t{});
    case Scalar::i64:
      return visitor(std::int64_t{});
    case Scalar::u64:
      return visitor(std::uint64_t{});
    case Scalar::f32:
      return visitor(float{});
    case Scalar::f64:
      return visitor(double{});
    case Scalar::none:
      break;
  }
  // NOLINTEND(bugprone-branch-clone)
  throw std::invalid_argument("a reduction or an index needs an arithmetic type");
}

}  // namespace gpupp::detail

#endif
