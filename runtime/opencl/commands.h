// Queues commands, and finds out whether they ran. OpenCL does not oblige clFinish to report one that failed:
// Mesa's and AMD's drivers say so in its event alone, and then go on giving stale data. The clFinish of Mesa
// 22 does not even wait for commands that were flushed before.
#ifndef GPUPP_RUNTIME_OPENCL_COMMANDS_H
#define GPUPP_RUNTIME_OPENCL_COMMANDS_H

#include <vector>

#include "runtime/opencl/handles.h"

namespace gpupp::detail {

class Commands {
 public:
  /// Without `keeps_events`, for a driver whose clFinish does report, no command pays for an event.
  explicit Commands(bool keeps_events) : keeps_events_(keeps_events) {}

  /// Calls a clEnqueue function, whose last three arguments are left out.
  template <class Enqueue, class... Arguments>
  void send(const char* call, Enqueue function, cl_command_queue queue, Arguments... arguments) {
    send_for(false, call, function, queue, arguments...);
  }

  /// The same. The event is null unless asked for.
  template <class Enqueue, class... Arguments>
  Event send_for(bool with_event, const char* call, Enqueue function, cl_command_queue queue,
                 Arguments... arguments) {
    cl_event handle = nullptr;
    check(function(queue, arguments..., 0, nullptr, with_event || keeps_events_ ? &handle : nullptr), call);
    Event event{handle};
    if (keeps_events_) keep(handle, queue, call);
    return with_event ? std::move(event) : nullptr;
  }

  /// Waits for a queue, and verifies.
  void finish(cl_command_queue queue);
  /// Call after a wait. Throws a Failure if a command has failed, and forgets those that are complete.
  void verify();
  /// Waits for the commands that have events, whatever the outcome, and forgets them.
  void abandon() noexcept;
  /// Whether a command has ever failed. What the device holds is then unknown.
  [[nodiscard]] bool has_failed() const { return has_failed_; }

 private:
  struct Sent {
    Event event;
    cl_command_queue queue;
    const char* call;
    cl_int status = CL_QUEUED;
  };

  void keep(cl_event event, cl_command_queue queue, const char* call);

  bool keeps_events_;
  bool has_failed_ = false;
  std::vector<Sent> sent_;
};

}  // namespace gpupp::detail

#endif
