// Marks the time in which a thread calls a driver or copies for it. It may then hold a lock that the fetch of
// a resident array needs, and has no reason to touch a closed page.
#pragma once

#include <utility>

namespace gpupp::detail {

class DeviceWork {
 public:
  /// False interrupts the work, for the user's code.
  explicit DeviceWork(bool is_on = true) : earlier_(std::exchange(is_on_, is_on)) {}
  DeviceWork(const DeviceWork&) = delete;
  DeviceWork& operator=(const DeviceWork&) = delete;
  ~DeviceWork() { is_on_ = earlier_; }

  static bool occupies_this_thread() { return is_on_; }

 private:
  static inline thread_local bool is_on_ = false;
  bool earlier_;
};

}  // namespace gpupp::detail
