#include "runtime/balance/refill_choice.h"

#include <algorithm>
#include <cmath>

namespace gpupp::detail {

double RefillChoice::expected_gain(double lane_use, double source_lane_use, const HotLoop& loop) {
  const double gain = (loop.is_promising ? 0.6 : 0.25) / std::max(lane_use, 1e-3);
  // Lane use compares whole items, and misses the waiting at each visit to a nested loop. Items that
  // differ little as a whole may well have much of that.
  return loop.is_nested ? std::max(gain, loop.is_promising && source_lane_use > 0.5 ? 1.1 : 0.9) : gain;
}

double RefillChoice::seconds(bool is_refilled) const {
  const auto [last, before] = seconds_[is_refilled ? 1 : 0];
  return before > 0 ? std::min(last, before) : last;
}

bool RefillChoice::is_current(double gain) const { return gain < 1.5 * gain_ && gain_ < 1.5 * gain; }

bool RefillChoice::leader(double gain) const {
  const bool is_timed = is_current(gain) && seconds(false) > 0 && seconds(true) > 0;
  return is_timed ? seconds(true) < seconds(false) : gain > 1;
}

bool RefillChoice::next(double gain, bool may_try) const {
  if (!is_worth_trying(gain)) return false;
  const bool best = leader(gain);
  if (!may_try || !is_current(gain) || seconds(best) == 0) return best;
  // A trial costs `loss` calls.
  const bool is_timed = seconds(!best) > 0;
  const double loss = (is_timed ? seconds(!best) / seconds(best) : std::max(gain, 1 / gain)) - 1;
  const double wait = is_timed ? std::min(100 * loss, std::ldexp(32, trials_)) : std::min(20 * loss, 100.0);
  return calls_ >= std::max(wait, 8.0) ? !best : best;
}

void RefillChoice::record(double gain, bool is_refilled, double seconds_an_item) {
  if (!is_current(gain)) {
    *this = {};
    gain_ = gain;
  }
  ++calls_;
  if (is_refilled != leader(gain)) {
    calls_ = 0;
    trials_ = std::min(trials_ + 1, 20);
  }
  auto& times = seconds_[is_refilled ? 1 : 0];
  times = {seconds_an_item, times[0]};
}

}  // namespace gpupp::detail
