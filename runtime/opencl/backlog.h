// Kernels that still run after their loop has returned. Waiting for a kernel and then starting the next
// leaves a GPU idle for some 12 microseconds, which counts when a time step is a few short loops over
// resident data.
#ifndef GPUPP_RUNTIME_OPENCL_BACKLOG_H
#define GPUPP_RUNTIME_OPENCL_BACKLOG_H

#include <deque>

#include "runtime/opencl/commands.h"

namespace gpupp::detail {

class Backlog {
 public:
  /// Longer kernels gain nothing worth the later report of a failure.
  static constexpr double longest_seconds = 400e-6;

  Backlog(cl_context context, cl_device_id device, Commands& commands);

  [[nodiscard]] cl_command_queue queue() const { return queue_.get(); }

  /// Takes over a queued kernel. The host stays at most two ahead, so that a run of calls takes its true
  /// time.
  void add(Event kernel, const char* file, int line);
  /// Throws a Failure that names the loop whose kernel failed.
  void wait();
  /// Waits, whatever the outcome.
  void abandon() noexcept;

  /// Grows when a kernel turns out to be too long for the backlog.
  [[nodiscard]] long long_waits() const { return long_waits_; }

 private:
  struct Entry {
    Event kernel;
    const char* file;
    int line;
  };

  void wait_for_oldest();

  Commands& commands_;
  Queue queue_;  ///< Without profiling, which would put gaps between the kernels.
  std::deque<Entry> entries_;
  long long_waits_ = 0;
};

}  // namespace gpupp::detail

#endif
