// Updates of an element that several iterations of a gpu loop share, with one spelling on host and device.
// They give nothing back, since the value that an iteration would see depends on the order of iterations.
#ifndef GPUPP_ATOMIC_H
#define GPUPP_ATOMIC_H

#include <type_traits>

namespace gpupp {
namespace detail {

template <class T>
using AtomicOperand = std::enable_if_t<std::is_arithmetic_v<T>, T>;

/// `next(seen, wanted)` says whether to replace the value seen, and by what.
template <class T, class Next>
void update_atomically(T& target, Next next) {
  static_assert(sizeof(T) == 4 || sizeof(T) == 8, "gpupp: atomic operations take numbers of 32 or 64 bits");
  T seen;
  __atomic_load(&target, &seen, __ATOMIC_RELAXED);
  T wanted = seen;
  while (next(seen, wanted) &&
         !__atomic_compare_exchange(&target, &seen, &wanted, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
}

#ifdef GPUPP_READER
/// The device has these of its own.
template <class T>
void device_atomic_add(T* target, T value) noexcept;
template <class T>
void device_atomic_min(T* target, T value) noexcept;
template <class T>
void device_atomic_max(T* target, T value) noexcept;
template <class T>
void device_atomic_umin(T* target, T value) noexcept;
template <class T>
void device_atomic_umax(T* target, T value) noexcept;
#endif

}  // namespace detail

/// `target += value`. Floating-point sums depend on the order of iterations in their last bits.
template <class T>
void atomic_add(T& target, detail::AtomicOperand<T> value) {
#ifdef GPUPP_READER
  return detail::device_atomic_add(&target, value);
#endif
  if constexpr (std::is_integral_v<T> && sizeof(T) >= 4) {
    __atomic_fetch_add(&target, value, __ATOMIC_RELAXED);
  } else {
    detail::update_atomically(target, [value](T seen, T& wanted) {
      wanted = static_cast<T>(seen + value);
      return true;
    });
  }
}

/// `if (value < target) target = value`
template <class T>
void atomic_min(T& target, detail::AtomicOperand<T> value) {
#ifdef GPUPP_READER
  return std::is_unsigned_v<T> ? detail::device_atomic_umin(&target, value)
                               : detail::device_atomic_min(&target, value);
#endif
  detail::update_atomically(target, [value](T seen, T& wanted) {
    wanted = value;
    return value < seen;
  });
}

/// `if (value > target) target = value`
template <class T>
void atomic_max(T& target, detail::AtomicOperand<T> value) {
#ifdef GPUPP_READER
  return std::is_unsigned_v<T> ? detail::device_atomic_umax(&target, value)
                               : detail::device_atomic_max(&target, value);
#endif
  detail::update_atomically(target, [value](T seen, T& wanted) {
    wanted = value;
    return value > seen;
  });
}

template <class T>
void atomic_add(T* target, detail::AtomicOperand<T> value) {
  gpupp::atomic_add(*target, value);
}

template <class T>
void atomic_min(T* target, detail::AtomicOperand<T> value) {
  gpupp::atomic_min(*target, value);
}

template <class T>
void atomic_max(T* target, detail::AtomicOperand<T> value) {
  gpupp::atomic_max(*target, value);
}

}  // namespace gpupp

#endif
