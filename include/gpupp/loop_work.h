// A work array from outside a gpu loop, of which each iteration on a device has a copy.
#ifndef GPUPP_LOOP_WORK_H
#define GPUPP_LOOP_WORK_H

#include "footprint.h"
#include "loop_extent.h"

namespace gpupp::detail {

/// The bytes that each iteration assigns, counted from element 0.
struct WorkBytes {
  long first_byte = 0;
  long end_byte = 0;  ///< Negative if the iterations cannot have copies in this call.
  /// A preset copy holds these, and takes those that are not assigned from the array.
  long from_byte = 0;
  long to_byte = 0;
};

/// The rules expect each iteration to assign the bytes from `first` to `end`, and to touch no others.
WorkBytes work_bytes(const Extent& extent, const Footprint& footprint, Wide first, Wide end);

struct WorkFootprints {
  Footprint all;
  Footprint filling;  ///< Until the iteration has assigned all of its bytes.
  Footprint later_writes;
};

/// The same for an iteration that may read other bytes. With `is_whole`, nothing exists beyond the extent.
/// All that is copied then counts as written in `extent`, since no other name may change it.
WorkBytes preset_work_bytes(Extent& extent, bool is_whole, const WorkFootprints& footprints, Wide first,
                            Wide end);

/// Gives a work array that OpenMP calls private its earlier values back.
class WorkRestorer {
 public:
  explicit WorkRestorer(const Extent& extent);
  WorkRestorer(const WorkRestorer&) = delete;
  WorkRestorer& operator=(const WorkRestorer&) = delete;
  ~WorkRestorer();

 private:
  NamedBytes bytes_;
  char* saved_ = nullptr;
};

template <class T>
struct ValueRestorer {
  T& object;
  T earlier;
  ~ValueRestorer() { object = earlier; }
};

/// The same for any private variable, around iterations that run as they are written. No template takes an
/// array of varying size.
inline WorkRestorer restorer_of(const volatile void* object, Count bytes) {
  return WorkRestorer(extent_of("", address_of(object), 1, bytes));
}

template <class T>
auto restorer_of([[maybe_unused]] T& object, [[maybe_unused]] Count bytes) {
  if constexpr (std::is_trivially_copyable_v<T> && !std::is_const_v<T>) {
    return restorer_of(__builtin_addressof(object), bytes);
  } else if constexpr (std::is_copy_assignable_v<T>) {
    return ValueRestorer<T>{object, object};
  } else {
    return nullptr;
  }
}

}  // namespace gpupp::detail

#endif
