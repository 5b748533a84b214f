#include "runtime/opencl/commands.h"

#include <algorithm>
#include <string>

namespace gpupp::detail {
namespace {

cl_int read_status(const Event& event, cl_int& status) {
  return clGetEventInfo(event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
}

cl_int await(const Event& event) {
  cl_event handle = event.get();
  return clWaitForEvents(1, &handle);
}

}  // namespace

void Commands::keep(cl_event event, cl_command_queue queue, const char* call) {
  check(clRetainEvent(event), "clRetainEvent");
  sent_.push_back({Event{event}, queue, call});
}

void Commands::finish(cl_command_queue queue) {
  check(clFinish(queue), "clFinish");
  const auto last =
      std::find_if(sent_.rbegin(), sent_.rend(), [&](const Sent& sent) { return sent.queue == queue; });
  const cl_int status = last != sent_.rend() ? await(last->event) : CL_SUCCESS;
  verify();  // It can name the command that failed.
  check(status, "clWaitForEvents");
}

void Commands::verify() {
  for (Sent& sent : sent_) {
    check(read_status(sent.event, sent.status), "clGetEventInfo");
    if (sent.status >= 0) continue;
    has_failed_ = true;
    check(sent.status, (std::string("the command of ") + sent.call).c_str());
  }
  std::erase_if(sent_, [](const Sent& sent) { return sent.status == CL_COMPLETE; });
}

void Commands::abandon() noexcept {
  for (Sent& sent : sent_) {
    await(sent.event);
    if (read_status(sent.event, sent.status) == CL_SUCCESS && sent.status < 0) has_failed_ = true;
  }
  sent_.clear();
}

}  // namespace gpupp::detail
