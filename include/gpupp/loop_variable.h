// How a gpu loop's glue reads and writes variables by the offsets that gpupp has found. In a template it also
// holds the glue of the other instantiations, which never runs but has to compile.
#ifndef GPUPP_LOOP_VARIABLE_H
#define GPUPP_LOOP_VARIABLE_H

#include <cstddef>
#include <new>
#include <type_traits>

#include "loop_error.h"
#include "procedure.h"
#include "resident.h"

namespace gpupp::detail {

using Address = unsigned char*;

/// Hides the object from the compiler, which would warn of another instantiation's offsets.
inline Address address_of(const volatile void* object) {
  auto* address = static_cast<Address>(untyped(object));
  __asm__("" : "+r"(address));
  return address;
}

inline unsigned long number_of(Address address) { return reinterpret_cast<unsigned long>(address); }

/// `address` may be null, or lead nowhere.
inline Address moved(Address address, long bytes) {
  return reinterpret_cast<Address>(number_of(address) + bytes);  // NOLINT(performance-no-int-to-ptr)
}

template <class T>
T peek(Address address) {
  T value;
  __builtin_memcpy(&value, address, sizeof value);
  return value;
}

/// For what may lie in a resident array.
template <class T>
T peek_current(Address address) {
  read_on_host(address, sizeof(T));
  return peek<T>(address);
}

/// Behind a pointer that the loop may never follow. Gives zeros where there is no memory.
template <class T>
T peek_cautiously(Address address) {
  read_on_host(address, sizeof(T));
  T value;
  return read_cautiously(&value, address, sizeof value) ? value : T{};
}

template <class T>
void poke(Address address, const T& value) {
  __builtin_memcpy(address, &value, sizeof value);
}

/// For a variable that the loop may have left alone, and that may then be read-only.
template <class T>
void poke_if_changed(Address address, const T& value) {
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison)
  if (__builtin_memcmp(address, &value, sizeof value) != 0) poke(address, value);
}

/// Puts back the value that was there when it was made.
template <class T>
class Restorer {
 public:
  explicit Restorer(Address address) : address_(address), value_(peek<T>(address)) {}
  Restorer(const Restorer&) = delete;
  Restorer& operator=(const Restorer&) = delete;
  ~Restorer() { poke_if_changed(address_, value_); }

 private:
  Address address_;
  T value_;
};

/// Room for an iteration's own copy of a variable. No constructor or destructor runs in it.
template <class Declared>
struct OwnCopy {
  using Object = std::remove_reference_t<Declared>;

  OwnCopy() {
    if constexpr (std::is_scalar_v<Object>) __builtin_memset(bytes, 0, sizeof bytes);
  }
  explicit OwnCopy(Address original) { __builtin_memcpy(bytes, original, sizeof bytes); }

  alignas(Object) unsigned char bytes[sizeof(Object)];  // NOLINT(*-avoid-c-arrays)
};

/// A number is declared again by value, so that `decltype` gives the body the same type as before.
template <class Declared, class Object = std::remove_reference_t<Declared>>
using Shadow = std::conditional_t<std::is_scalar_v<Object>, Object, Object&>;

template <class Declared>
Shadow<Declared> object_in(OwnCopy<Declared>& copy) {
  using Object = std::remove_reference_t<Declared>;
  if constexpr (std::is_scalar_v<Object>) {
    return peek<std::remove_cv_t<Object>>(copy.bytes);
  } else {
    return *std::launder(reinterpret_cast<Object*>(copy.bytes));
  }
}

/// Where a thread's copy of an array lies.
template <class Declared>
struct Elsewhere {
  Address bytes;
};

template <class Declared>
Shadow<Declared> object_in(Elsewhere<Declared> copy) {
  return *static_cast<std::remove_reference_t<Declared>*>(static_cast<void*>(copy.bytes));
}

inline long distance_to(const void* copy, const void* original) {
  return static_cast<long>(reinterpret_cast<unsigned long>(copy) - reinterpret_cast<unsigned long>(original));
}

template <std::size_t Offset, class Declared, class T>
void put_at([[maybe_unused]] OwnCopy<Declared>& copy, [[maybe_unused]] const T& value) {
  if constexpr (Offset + sizeof(T) <= sizeof(copy.bytes)) poke(copy.bytes + Offset, value);
}

template <class T, std::size_t Offset, class Object>
T taken_at([[maybe_unused]] const Object& object) {
  if constexpr (Offset + sizeof(T) <= sizeof(Object)) {
    return peek<T>(static_cast<Address>(untyped(__builtin_addressof(object))) + Offset);
  } else {
    return T{};
  }
}

template <class T>
struct PrivateObject {
  T gpupp_object;
};

/// OpenMP's `private`: a class's constructor runs anew. For anything else the rules make the copy.
template <class T>
auto private_object([[maybe_unused]] T& original) {
  if constexpr (std::is_trivially_default_constructible_v<T>) {
    return PrivateObject<T&>{original};
  } else {
    return PrivateObject<T>();
  }
}

#ifdef GPUPP_READER
/// For an array of varying size, which no template takes.
template <class... None>
PrivateObject<int> private_object(const volatile void* /*original*/, None... /*none*/) {
  return {};
}
#endif

template <class Real>
void check_no_nan(Site site, const char* name, Real value) {
  if (__builtin_isnan(value)) {
    fail_loop(site,
              "a NaN has replaced '%s', so the result depends on the order; use 'std::fmin' or 'std::fmax'",
              name);
  }
}

/// A number that the body uses as a flag.
template <class Number>
void check_is_bit(Site site, const char* name, Number value) {
  if (value != 0 && value != 1)
    fail_loop(site, "the flag '%s' starts as neither 0 nor 1, so the order matters; make it a 'bool'", name);
}

}  // namespace gpupp::detail

#endif
