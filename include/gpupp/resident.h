#ifndef GPUPP_RESIDENT_H
#define GPUPP_RESIDENT_H

#include <cstddef>
#include <type_traits>

namespace gpupp {
namespace detail {
class ResidentArray;

/// Brings back what is resident of these bytes, which a loop's header or glue is about to read.
void read_on_host(const void* first, std::size_t bytes);
}  // namespace detail

/// Keeps an array on the device while it lives. Loops find the array, or a part of it, by its address.
class resident {
 public:
  template <class T>
  resident(T* first, std::size_t count) : resident(first, count, sizeof(T)) {
    static_assert(std::is_trivially_copyable_v<T>, "a resident array needs trivially copyable elements");
  }
  /// A std::vector, std::array or std::span, which must not move its elements meanwhile.
  template <class Container, class = decltype(static_cast<Container*>(nullptr)->data())>
  explicit resident(Container& container) : resident(container.data(), container.size()) {}
  template <class T, std::size_t Size>
  explicit resident(T (&array)[Size]) : resident(array, Size) {}

  resident(resident&& other) noexcept : first_(other.first_), bytes_(other.bytes_), array_(other.array_) {
    other.array_ = nullptr;
  }
  resident(const resident&) = delete;
  resident& operator=(const resident&) = delete;
  resident& operator=(resident&&) = delete;
  /// Brings the array back. Throws gpupp::error if that fails, unless another exception is under way.
  ~resident() noexcept(false);

  /// Call before host code reads the array.
  void to_host();
  /// Call after host code has written the array.
  void to_device();

 private:
  resident(const void* first, std::size_t count, std::size_t element_size);

  void* first_;
  std::size_t bytes_;
  detail::ResidentArray* array_ = nullptr;  // Shared with a keeper of an array that holds this one.
};

/// A short loop whose arrays are all resident may return before the device has finished it. No result depends
/// on that; call this before reading a clock.
void wait();

}  // namespace gpupp

#endif
