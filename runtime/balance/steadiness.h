// While no prediction moves and the kernel's time stays put, looking at every call's traces is wasted.
#ifndef GPUPP_RUNTIME_BALANCE_STEADINESS_H
#define GPUPP_RUNTIME_BALANCE_STEADINESS_H

#include <algorithm>
#include <cmath>

namespace gpupp::detail {

class Steadiness {
 public:
  [[nodiscard]] bool may_skip() const { return steady_calls_ >= calls_needed_ && skipped_ < most_skipped; }

  /// Whether a call that may be skipped is, now that its time is known.
  bool skips(double kernel_seconds) {
    if (std::abs(kernel_seconds - kernel_seconds_) > 0.1 * kernel_seconds_) return false;
    ++skipped_;
    return true;
  }

  void observed(bool is_steady, double kernel_seconds) {
    // The quiet may have been part of a period, which only a history without gaps can show.
    if (!is_steady && steady_calls_ >= calls_needed_) calls_needed_ = longest_quiet;
    steady_calls_ = is_steady ? std::min(steady_calls_ + 1, longest_quiet) : 0;
    skipped_ = 0;
    kernel_seconds_ = kernel_seconds;
  }

 private:
  static constexpr int most_skipped = 15;
  static constexpr int longest_quiet = 8;

  int calls_needed_ = 2;
  int steady_calls_ = 0;
  int skipped_ = 0;
  double kernel_seconds_ = 0;
};

}  // namespace gpupp::detail

#endif
