// How many items one launch may have on a device with a watchdog. The kernel is then queued in slices.
#ifndef GPUPP_RUNTIME_PACER_H
#define GPUPP_RUNTIME_PACER_H

#include <algorithm>

#include "runtime/call.h"

namespace gpupp::detail {

/// `fill` items keep the device busy, so a smaller slice would take no less time.
class Pacer {
 public:
  /// Watchdogs wait from 2 to 10 seconds, and the next call's items may cost more.
  static constexpr double wanted_seconds = 0.2;
  /// Bounds a slice whatever was measured. Starting one then costs little beside even the cheapest items.
  static constexpr double most_fills = 64;

  [[nodiscard]] Count slice(Count fill) const {
    return static_cast<Count>(fills_ * static_cast<double>(fill));
  }

  /// Until a call has ended, each slice has to be waited for and noted before the next is queued.
  [[nodiscard]] bool is_probing() const { return is_probing_; }

  void note_slice(Count items, Count fill, double seconds) {
    const double fills = std::max(1.0, static_cast<double>(items) / static_cast<double>(fill));
    const double fitting =
        seconds > 0 ? std::clamp(fills * wanted_seconds / seconds, 1.0, most_fills) : most_fills;
    if (is_probing_) fills_ = std::min(fitting, 4 * fills_);
    least_fitting_ = std::min(least_fitting_, fitting);
  }

  /// After all slices of a call.
  void note_call() {
    fills_ = least_fitting_;
    least_fitting_ = most_fills;
    is_probing_ = false;
  }

 private:
  double fills_ = 1;
  double least_fitting_ = most_fills;  ///< In the present call.
  bool is_probing_ = true;
};

}  // namespace gpupp::detail

#endif
