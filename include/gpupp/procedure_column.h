// Per-item values for a procedure in place.
#ifndef GPUPP_PROCEDURE_COLUMN_H
#define GPUPP_PROCEDURE_COLUMN_H

#include <cstddef>
#include <new>
#include <type_traits>

#include "launch.h"

namespace gpupp::detail {

/// A view of `count` values that lie `stride` bytes apart; 0 if one value stands for all.
template <class T>
struct Items {
  const T* data = nullptr;
  Count stride = 0;
  Count count = 0;
};

/// A growing list of values. It stores only one for as long as all are the same.
template <class T>
class Column {
  static_assert(std::is_trivially_copyable_v<T>, "gpupp: this type cannot be copied to a device");

 public:
  Column() = default;
  Column(const Column&) = delete;
  Column& operator=(const Column&) = delete;
  ~Column() { release(); }

  void push(const T& value) {
    const bool is_uniform = stored_ == 1;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal bytes are wanted, not equal values.
    if (!is_uniform || __builtin_memcmp(data_, __builtin_addressof(value), sizeof(T)) != 0) {
      if (size_ >= capacity_) grow();
      while (stored_ < size_) store(data_[0]);
      store(value);
    }
    ++size_;
  }

  [[nodiscard]] Count size() const { return size_; }
  [[nodiscard]] Items<T> items() const { return {data_, stored_ > 1 ? Count{sizeof(T)} : 0, size_}; }

 private:
  static constexpr std::align_val_t alignment{alignof(T)};

  void store(const T& value) {
    __builtin_memcpy(static_cast<void*>(data_ + stored_++), __builtin_addressof(value), sizeof(T));
  }

  void grow() {
    const Count capacity = 2 * size_ + 1;
    void* data = ::operator new(static_cast<std::size_t>(capacity) * sizeof(T), alignment);
    if (stored_ > 0) __builtin_memcpy(data, data_, static_cast<std::size_t>(stored_) * sizeof(T));
    release();
    data_ = static_cast<T*>(data);
    capacity_ = capacity;
  }

  void release() { ::operator delete(data_, alignment); }

  T* data_ = nullptr;
  Count size_ = 0;
  Count stored_ = 0;
  Count capacity_ = 0;
};

}  // namespace gpupp::detail

#endif
