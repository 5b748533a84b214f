// Tells the threads that a driver has started from the program's. The mark is a thread's timer slack, since a
// new thread inherits that, and drivers set their threads' names and signal masks themselves.
#ifndef GPUPP_RUNTIME_OPENCL_DRIVER_THREADS_H
#define GPUPP_RUNTIME_OPENCL_DRIVER_THREADS_H

#include <sys/prctl.h>
#include <sys/syscall.h>

#include "runtime/start/unlisted.h"

namespace gpupp::detail {

/// While it lives, the threads that this thread starts count as a driver's.
class DriverThreads {
 public:
  DriverThreads() { set_slack(mark); }
  DriverThreads(const DriverThreads&) = delete;
  DriverThreads& operator=(const DriverThreads&) = delete;
  ~DriverThreads() { set_slack(earlier_); }

  /// Safe in a signal handler.
  static bool include_this_thread() { return slack() == mark; }

 private:
  static constexpr long mark = 50'021;  // Nanoseconds. Linux gives 50,000.

  static long slack() { return unlisted().syscall(SYS_prctl, PR_GET_TIMERSLACK, 0L, 0L, 0L, 0L); }
  static void set_slack(long value) { unlisted().syscall(SYS_prctl, PR_SET_TIMERSLACK, value, 0L, 0L, 0L); }

  long earlier_ = slack();
};

}  // namespace gpupp::detail

#endif
