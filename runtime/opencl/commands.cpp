#include "runtime/opencl/commands.h"

#include <string>

namespace gpupp::detail {
namespace {

cl_int read_status(const Event& event, cl_int& status) {
  return clGetEventInfo(event.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
}

}  // namespace

void Commands::keep(cl_event event, const char* call) {
  check(clRetainEvent(event), "clRetainEvent");
  sent_.push_back({Event{event}, call});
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
  for (Sent& sent : sent_)
    if (read_status(sent.event, sent.status) == CL_SUCCESS && sent.status < 0) has_failed_ = true;
  sent_.clear();
}

}  // namespace gpupp::detail
