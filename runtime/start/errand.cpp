#include "runtime/start/errand.h"

#include <exception>
#include <system_error>
#include <utility>

#include "runtime/start/blocked_signals.h"

namespace gpupp::detail {
namespace {

thread_local bool is_on_errand = false;

}  // namespace

bool Errand::is_called_off_within(std::chrono::milliseconds delay) {
  std::unique_lock lock(mutex_);
  return alarm_.wait_for(lock, delay, [&] { return is_called_off_; });
}

void Errand::run(std::chrono::milliseconds delay, const Steps& steps) {
  is_on_errand = true;
  try {
    for (const auto& step : steps) {
      if (is_called_off_within(std::exchange(delay, {}))) return;
      step();
    }
  } catch (const std::exception&) {
    // Whoever needs the work will do it again, and can report the failure.
  }
}

void Errand::start(std::chrono::milliseconds delay, Steps steps) {
  const std::lock_guard lock(mutex_);
  if (is_called_off_) return;
  const BlockedSignals inherited;
  try {
    thread_ = std::thread(&Errand::run, this, delay, std::move(steps));
  } catch (const std::system_error&) {
    // The work is then done when it is needed.
  }
}

void Errand::finish() {
  if (is_on_errand) return;
  std::call_once(finished_, [&] {
    {
      const std::lock_guard lock(mutex_);
      is_called_off_ = true;
    }
    alarm_.notify_one();
    if (thread_.joinable()) thread_.join();
  });
}

}  // namespace gpupp::detail
