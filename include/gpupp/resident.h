#ifndef GPUPP_RESIDENT_H
#define GPUPP_RESIDENT_H

#include <cstddef>
#include <type_traits>

namespace gpupp {
namespace detail {
class ResidentArray;

/// Brings back what is resident of these bytes, which a loop's header or glue is about to read.
void read_on_host(const void* first, std::size_t bytes);

/// While one is active, what loops pack and only read stays on the device (docs/objects.md).
class ObjectKeeper {
 public:
  explicit ObjectKeeper(bool is_active);
  ObjectKeeper(const ObjectKeeper& other) : ObjectKeeper(other.is_active_) {}
  ObjectKeeper& operator=(const ObjectKeeper&) = delete;
  ~ObjectKeeper();

 private:
  bool is_active_;
};

template <class T, class = void>
inline constexpr bool is_plain_array = std::is_array_v<T>;
template <class T>
inline constexpr bool is_plain_array<T, std::void_t<decltype(*static_cast<T*>(nullptr)->data())>> =
    std::is_trivially_copyable_v<std::remove_pointer_t<decltype(static_cast<T*>(nullptr)->data())>>;
}  // namespace detail

/// Keeps an array on the device while it lives. Loops find the array, or a part of it, by its address. Host
/// code may read and write it at any time.
class resident {
 public:
  template <class T>
  resident(T* first, std::size_t count) : resident(first, count, element_size<T>(), 0) {}
  /// A std::vector, std::array or std::span, which must not move its elements meanwhile.
  template <class Container, class Pointer = decltype(static_cast<Container*>(nullptr)->data()),
            std::enable_if_t<detail::is_plain_array<Container>, int> = 0>
  explicit resident(Container& container)
      : resident(container.data(), container.size(), element_size<std::remove_pointer_t<Pointer>>(),
                 capacity_of(container, 0)) {}
  template <class T, std::size_t Size>
  explicit resident(T (&array)[Size]) : resident(array, Size) {}
  /// Any other object, such as a scene or a vector of vectors. Host code may change it at any time.
  template <class Object, std::enable_if_t<std::is_class_v<Object> && !detail::is_plain_array<Object> &&
                                               !std::is_same_v<const Object, const resident>,
                                           int> = 0>
  explicit resident(Object& /*object*/) : first_(nullptr), bytes_(0), objects_(true) {}

  resident(resident&& other) noexcept
      : first_(other.first_), bytes_(other.bytes_), array_(other.array_), objects_(other.objects_) {
    other.array_ = nullptr;
  }
  resident(const resident&) = delete;
  resident& operator=(const resident&) = delete;
  resident& operator=(resident&&) = delete;
  /// Brings the array back. Throws gpupp::error if that fails, unless another exception is under way.
  ~resident() noexcept(false);

  /// Call before a system call or MPI reads or writes the array. It holds until the next loop or to_device().
  void to_host();
  /// Copies now what the next loop would.
  void to_device();

 private:
  template <class T>
  static constexpr std::size_t element_size() {
    static_assert(std::is_trivially_copyable_v<T>, "a resident array needs trivially copyable elements");
    return sizeof(T);
  }

  /// A container that has a capacity shares its allocation with nothing else.
  template <class Container>
  static auto capacity_of(const Container& container, int) -> decltype(std::size_t(container.capacity())) {
    return container.capacity();
  }
  template <class Container>
  static std::size_t capacity_of(const Container&, long) {
    return 0;
  }

  resident(const void* first, std::size_t count, std::size_t element_size, std::size_t capacity);

  void* first_;
  std::size_t bytes_;
  detail::ResidentArray* array_ = nullptr;  // Shared with a keeper of an array that holds this one.
  detail::ObjectKeeper objects_{false};
};

/// A short loop whose arrays are all resident may return before the device has finished it. No result depends
/// on that; call this before reading a clock.
void wait();

}  // namespace gpupp

#endif
