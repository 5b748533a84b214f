// Decides whether calls are refilled: by lane use until both ways have been timed, and then by their times.
// The slower way is tried again, soon at first and then so seldom that it costs about 1%.
#ifndef GPUPP_RUNTIME_BALANCE_REFILL_CHOICE_H
#define GPUPP_RUNTIME_BALANCE_REFILL_CHOICE_H

#include <array>

#include "gpupp/launch.h"

namespace gpupp::detail {

class RefillChoice {
 public:
  /// The speed that refill is expected to give over lockstep, in a call whose order gives `lane_use`.
  static double expected_gain(double lane_use, double source_lane_use, const HotLoop& loop);
  static bool is_worth_trying(double gain) { return gain > 0.75; }

  /// `may_try`: a call in the slower way would mislead nobody.
  [[nodiscard]] bool next(double gain, bool may_try) const;
  void record(double gain, bool is_refilled, double seconds_an_item);

 private:
  /// The lesser of a way's last two times, since the host's noise only ever adds; 0 if it has none.
  [[nodiscard]] double seconds(bool is_refilled) const;
  [[nodiscard]] bool is_current(double gain) const;
  [[nodiscard]] bool leader(double gain) const;

  std::array<std::array<double, 2>, 2> seconds_ = {};
  double gain_ = 0;  ///< As expected when the timing began.
  int calls_ = 0;    ///< Since the last trial.
  int trials_ = 0;
};

}  // namespace gpupp::detail

#endif
