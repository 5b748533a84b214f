// How C++ types and constants are described to the device.
#ifndef GPUPP_TYPES_H
#define GPUPP_TYPES_H

#include <cstddef>
#include <type_traits>

#include "launch.h"

namespace gpupp::detail {

/// By size and sign, so that `long`, `char` and enums mean on the device what they mean here.
template <class Qualified>
constexpr Scalar scalar_of() {
  using T = std::remove_cv_t<Qualified>;
  if constexpr (std::is_enum_v<T>) {
    return scalar_of<std::underlying_type_t<T>>();
  } else if constexpr (std::is_same_v<T, bool>) {
    return Scalar::boolean;
  } else if constexpr (std::is_same_v<T, float>) {
    return Scalar::f32;
  } else if constexpr (std::is_same_v<T, double>) {
    return Scalar::f64;
  } else if constexpr (std::is_integral_v<T>) {
    constexpr bool is_signed = std::is_signed_v<T>;
    switch (sizeof(T)) {
      case 1:
        return is_signed ? Scalar::i8 : Scalar::u8;
      case 2:
        return is_signed ? Scalar::i16 : Scalar::u16;
      case 4:
        return is_signed ? Scalar::i32 : Scalar::u32;
      case 8:
        return is_signed ? Scalar::i64 : Scalar::u64;
      default:
        return Scalar::none;
    }
  } else {
    return Scalar::none;
  }
}

/// Bytes that mean nothing to the runtime. The device has a struct with the same member.
template <std::size_t Size>
struct Blob {
  unsigned char bytes[Size];
};

template <class T>
inline constexpr bool is_blob = false;
template <std::size_t Size>
inline constexpr bool is_blob<Blob<Size>> = true;

/// The device's name for T.
template <class T>
struct Named {
  const char* name;
};

template <class T, class = void>
inline constexpr bool has_device_name = false;
template <class T>
inline constexpr bool has_device_name<T, std::void_t<decltype(gpupp_device_name(std::add_pointer_t<T>()))>> =
    std::is_class_v<T> || std::is_union_v<T>;

template <class T, class... Known>
constexpr Type type_of(Named<Known>... known) {
  using Plain = std::remove_cv_t<T>;
  constexpr Scalar scalar = scalar_of<Plain>();
  constexpr bool is_listed = (std::is_same_v<Plain, std::remove_cv_t<Known>> || ...);
  static_assert(std::is_trivially_copyable_v<Plain>, "gpupp: this type cannot be copied to a device");
  static_assert(scalar != Scalar::none || is_listed || has_device_name<Plain> || is_blob<Plain>,
                "gpupp: the device does not know this type; declare it in a '#pragma plan common' block");
  const char* name = nullptr;
  ((name = std::is_same_v<Plain, std::remove_cv_t<Known>> ? known.name : name), ...);
  if constexpr (!is_listed && has_device_name<Plain>) name = gpupp_device_name(std::add_pointer_t<Plain>());
  return {scalar, sizeof(T), scalar == Scalar::none ? name : nullptr, is_blob<Plain>};
}

template <class T>
constexpr Binding constant(const char* name, T value) {
  static_assert(scalar_of<T>() != Scalar::none,
                "gpupp: a constant for the device must be a number or an enum");
  if constexpr (std::is_floating_point_v<T>) {
    return {name, type_of<T>(), true, 0, value};
  } else {
    return {name, type_of<T>(), true, static_cast<long long>(value), 0};
  }
}

template <class T, std::size_t Size>
constexpr List<T> list_of(const T (&objects)[Size]) {
  return {objects, static_cast<int>(Size)};
}

}  // namespace gpupp::detail

#endif
