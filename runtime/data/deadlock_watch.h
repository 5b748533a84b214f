// Tells whether a thread that waits for a closed page waits in vain. No length of the wait shows that, since
// a kernel may run for hours. But the fetch needs only the device, the driver and malloc, and these touch a
// closed page only if its array was freed. So the watch asks whether one of them is what is waiting.
#pragma once

namespace gpupp::detail {

/// For one wait in a signal handler.
class DeadlockWatch {
 public:
  /// Starts the watches' thread. Call it once in a process, before any fault.
  static void start();

  /// Call it after each second of the wait.
  bool is_hopeless();

 private:
  int seconds_ = 0;
  int seconds_without_malloc_ = 0;
  unsigned long mallocs_answers_ = 0;
};

}  // namespace gpupp::detail
