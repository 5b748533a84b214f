#include "runtime/split/tuner.h"

#include <algorithm>
#include <cmath>

namespace gpupp::detail {
namespace {

/// A new contest may cost one part in this many of the loop's time.
constexpr double patience = 100;
/// A side that would take less than this cannot repay the merge.
constexpr double negligible = 0.03;
/// A split gives each side something, or it would not measure both.
constexpr double least_share = 0.002;

}  // namespace

double Tuner::share() const {
  if (way_ == Way::split) return std::clamp(even_share_, least_share, 1 - least_share);
  return way_ == Way::device ? 1 : 0;
}

void Tuner::enter(Way way, bool is_settled) {
  way_ = way;
  is_settled_ = is_settled;
  calls_ = warm_calls_ = 0;
  seconds_ = 0;
}

void Tuner::learn_speeds(const SplitOutcome& outcome) {
  if (outcome.device_seconds <= 0 || outcome.host_seconds <= 0) return;
  const double device_speed = outcome.share / outcome.device_seconds;
  const double host_speed = (1 - outcome.share) / outcome.host_seconds;
  // A small share overstates the host's time, because starting its threads takes as long as ever.
  const double host_an_item = 1 / host_speed / outcome.items;
  host_an_item_ = calls_ == 1 ? host_an_item : std::min(host_an_item_, host_an_item);
  const double even = device_speed / (device_speed + host_speed);
  // Once settled, small moves would only follow noise, and cost a new sort each.
  if (!is_settled_) even_share_ = calls_ <= 2 ? even : (even_share_ + 2 * even) / 3;
  if (is_settled_ && std::abs(outcome.device_seconds - outcome.host_seconds) > 0.04 * outcome.seconds)
    even_share_ += (even - even_share_) / 3;
}

void Tuner::next_contender() {
  if (way_ == Way::split && even_share_ > 0.25) return enter(Way::device, false);
  if (way_ != Way::host && (best_an_item_ == 0 || host_an_item_ < 3 * best_an_item_))
    return enter(Way::host, false);
  settled_seconds_ = patience * (contest_seconds_ - best_an_item_ * contest_items_);
  enter(best_, true);
}

void Tuner::record(const SplitOutcome& outcome) {
  const bool is_first_call = host_an_item_ == 0 && calls_ == 0;
  ++calls_;
  seconds_ += outcome.seconds;
  if (way_ == Way::split) learn_speeds(outcome);
  if (is_settled_) {
    if (calls_ < 64 || seconds_ < settled_seconds_) return;
    best_an_item_ = contest_seconds_ = contest_items_ = 0;
    return enter(Way::split, false);
  }
  const bool is_lopsided =
      way_ == Way::split && !is_first_call && (even_share_ < negligible || even_share_ > 1 - negligible);
  const bool is_last = calls_ >= (way_ == Way::split ? 4 : 3);
  if (!is_first_call) {
    contest_seconds_ += outcome.seconds;
    contest_items_ += outcome.items;
  }
  if (!outcome.is_cold || is_last) {
    ++warm_calls_;
    // A split is more easily disturbed than one side, so it has to win by a little.
    const double an_item = outcome.seconds / outcome.items * (way_ == Way::split ? 1.02 : 1);
    if (!is_lopsided && (best_an_item_ == 0 || an_item < best_an_item_)) {
      best_an_item_ = an_item;
      best_ = way_;
    }
  }
  if (is_lopsided || is_last || (way_ != Way::split && warm_calls_ == 2)) next_contender();
}

}  // namespace gpupp::detail
