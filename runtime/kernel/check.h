// Which arrays of a call need which checks. kernel/watch.h carries them out on a device.
#ifndef GPUPP_RUNTIME_KERNEL_CHECK_H
#define GPUPP_RUNTIME_KERNEL_CHECK_H

#include <vector>

#include "runtime/data/regions.h"

namespace gpupp::detail {

class Checks {
 public:
  struct Array {
    bool is_bounded = false;     ///< Each access must stay within its extent.
    bool may_meet = false;       ///< The device's gpupp_meets.
    bool is_shadowed = false;    ///< Its region is checked for meetings.
    bool is_overlapped = false;  ///< It shares that region with another array.
    bool is_exclusive = false;   ///< Its atomic updates may not commute with those of such an array.
  };

  /// `doubts_independence`: GPUPP_CHECK is set.
  Checks(const Call& call, const std::vector<Region>& regions, bool doubts_independence);

  /// One for each parameter, or none if no array needs anything.
  [[nodiscard]] const std::vector<Array>& arrays() const { return arrays_; }
  /// Whether items may meet: one host thread must then run them in order, or else the device alone.
  [[nodiscard]] bool needs_order() const { return needs_order_; }

 private:
  Array& array(int number);
  void add_region(const Region& region, bool is_independent);

  const Call& call_;
  std::vector<Array> arrays_;
  bool needs_order_ = false;
};

}  // namespace gpupp::detail

#endif
