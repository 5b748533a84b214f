// A kernel in slices that are each too short for a watchdog to end.
#include <algorithm>

#include "runtime/run/device_run.h"

namespace gpupp::detail {

void DeviceRun::run_in_slices(cl_command_queue queue, Count items) {
  Pacer& pacer = state_.pacer;
  const Count fill = items_that_fill(session_.device());
  for (Count first = 0; first < items; first += slices_.back()) {
    slices_.push_back(
        std::min<Count>(parts(pacer.slice(fill), group_ * turns_) * group_ * turns_, items - first));
    kernel_events_.push_back(launch_kernel(queue, {first, first + slices_.back()}, true));
    work_.residents.note_device_writes(queue);
    // A driver would hand unflushed slices to the system as one job.
    check(clFlush(queue), "clFlush");
    if (!pacer.is_probing()) continue;
    wait_for(kernel_events_.back());
    session_.commands().verify();
    pacer.note_slice(slices_.back(), fill, seconds_of(kernel_events_.back()));
  }
}

void DeviceRun::learn_pace() {
  for (std::size_t at = 0; at < slices_.size(); ++at)
    state_.pacer.note_slice(slices_[at], items_that_fill(session_.device()), seconds_of(kernel_events_[at]));
  state_.pacer.note_call();
}

}  // namespace gpupp::detail
