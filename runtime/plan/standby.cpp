#include "runtime/plan/standby.h"

#include <chrono>
#include <map>
#include <mutex>
#include <thread>

#include "runtime/plan/call.h"

namespace gpupp::plan {
namespace {

using Clock = std::chrono::steady_clock;
constexpr std::chrono::milliseconds patience{200};

struct Standby {
  std::mutex mutex;
  std::map<Call*, Clock::time_point> deadlines;
  bool has_thread = false;
};

/// Never destroyed, since its thread and static destructors may still use it.
Standby& standby() {
  static auto* const only = new Standby;
  return *only;
}

void watch(Standby& state) {
  for (bool is_needed = true; is_needed;) {
    std::this_thread::sleep_for(patience);
    const std::lock_guard lock(state.mutex);
    std::erase_if(state.deadlines, [](const auto& entry) {
      const bool is_due = entry.second <= Clock::now();
      if (is_due) entry.first->start_helpers();
      return is_due;
    });
    is_needed = state.has_thread = !state.deadlines.empty();
  }
}

}  // namespace

void stand_by(Call& call) {
  Standby& state = standby();
  const std::lock_guard lock(state.mutex);
  state.deadlines[&call] = Clock::now() + patience;
  if (!state.has_thread) std::thread(watch, std::ref(state)).detach();
  state.has_thread = true;
}

void stand_down(Call& call) {
  const std::lock_guard lock(standby().mutex);
  standby().deadlines.erase(&call);
}

}  // namespace gpupp::plan
