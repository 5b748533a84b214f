// A short call on resident arrays returns once it is queued.
#include "runtime/run/device_run.h"

namespace gpupp::detail {

bool DeviceRun::run_ahead() {
  constexpr long long calls_between_timings = 100;
  const double seconds = state_.seconds_an_item * static_cast<double>(items_);
  const bool is_short = seconds > 0 && seconds < Backlog::longest_seconds && items_ <= batch &&
                        state_.calls - state_.timed_call < calls_between_timings &&
                        state_.long_waits_then == session_.backlog().long_waits();
  if (!is_short || is_reported_ || balancing_.needs_true_time() || watch_.is_on() ||
      !plan_.has_only_resident_results())
    return false;
  place_shared_regions();
  push_arguments(session_.backlog().queue(), {0, items_}, nullptr);
  const bool returns_early = !work_.residents.has_loose_output();
  Event kernel = launch_kernel(session_.backlog().queue(), {0, items_}, returns_early);
  work_.residents.note_device_writes(session_.backlog().queue());
  if (returns_early) session_.backlog().add(std::move(kernel), call_.procedure.file, call_.procedure.line);
  work_.residents.settle(session_, {});
  balancing_.learn(seconds, measurements_);
  ++state_.calls;
  return true;
}

}  // namespace gpupp::detail
