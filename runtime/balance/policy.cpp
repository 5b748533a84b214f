#include "runtime/balance/policy.h"

#include <algorithm>
#include <cmath>

namespace gpupp::detail {
namespace {

/// Looking again may cost one part in this many of the loop's time.
constexpr double patience = 100;
/// About what predicting and sorting cost however few the items are.
constexpr double fixed_seconds = 30e-6;
/// Enough calls for the longest period to show.
constexpr int longest_watch = 7;

/// Idle lanes can be filled, and items far above the mean can start first so that they do not finish last.
bool could_gain(const Outcome& outcome) {
  const double idle = 1 - outcome.survey.source_lane_use;
  return (idle > 0.08 && outcome.kernel_seconds * idle > fixed_seconds) ||
         (outcome.survey.peak > 3 && outcome.kernel_seconds > 4 * fixed_seconds);
}

bool is_predictable(const Survey& survey) {
  return survey.depth > 1 && survey.hindsight_lane_use > std::min(0.85, 1.5 * survey.source_lane_use);
}

}  // namespace

Order Policy::next(bool has_forecast) const {
  if (phase_ == Phase::ordering) return Order::ordered;
  if (phase_ != Phase::watching) return Order::plain;
  return has_forecast && is_first_look_ && calls_ == 0 ? Order::ordered : Order::traced;
}

const char* Policy::reason() const {
  if (phase_ == Phase::watching) return "the costs of the iterations are not known yet";
  if (phase_ == Phase::ordering) return "earlier calls predict the costs";
  if (phase_ == Phase::comparing) return "source order is being timed";
  return "ordering would gain nothing";
}

std::optional<double> Policy::source_kernel_seconds(const Survey& survey) const {
  if (seconds_a_lockstep_ == 0) return std::nullopt;
  return seconds_a_lockstep_ * survey.source_lockstep;
}

double Policy::useful_kernel_seconds(const Survey& survey) const {
  constexpr double refilled_lane_use = 0.4;
  return source_kernel_seconds(survey).value_or(0) *
         std::max(survey.source_lane_use, was_refilled_ ? refilled_lane_use : 0);
}

void Policy::enter(Phase phase) {
  phase_ = phase;
  calls_ = losses_ = plain_calls_ = 0;
  seconds_ = 0;
}

void Policy::record(const Outcome& outcome) {
  ++calls_;
  seconds_ += outcome.seconds;
  if (outcome.order != Order::plain) {
    lockstep_an_item_ = outcome.survey.source_lockstep / outcome.items;
    if (outcome.order == Order::traced && outcome.survey.source_lockstep > 0) {
      seconds_a_lockstep_ = outcome.kernel_seconds / outcome.survey.source_lockstep;
      was_refilled_ = outcome.is_refilled;
    }
    if (!outcome.is_cold || !is_first_look_) {
      looking_seconds_ += outcome.seconds;
      looking_items_ += outcome.items;
    }
  }
  switch (phase_) {
    case Phase::watching:
      return watch(outcome);
    case Phase::ordering:
      return order(outcome);
    case Phase::comparing:
      return compare(outcome);
    case Phase::resting:
      return rest(outcome);
  }
}

void Policy::watch(const Outcome& outcome) {
  if (outcome.order != Order::traced) return;
  ordered_an_item_ = {};
  ordered_kernel_an_item_ = 0;
  if (calls_ == 1) plain_lockstep_an_item_ = lockstep_an_item_;
  // The first look takes predictability on trust, so that the second call is already fast.
  if (could_gain(outcome) && (is_first_look_ || is_predictable(outcome.survey)))
    return enter(Phase::ordering);
  if (!could_gain(outcome) || calls_ >= longest_watch) enter(Phase::comparing);
}

/// Negative if the call would have been faster plain.
double Policy::seconds_saved(const Outcome& outcome) const {
  const double source_kernel = source_kernel_seconds(outcome.survey).value_or(0);
  // Unmeasured, the plain call is given the benefit of the doubt: it has no overhead, and overlaps its
  // copies unless it is refilled.
  if (plain_an_item_ == 0)
    return source_kernel - outcome.kernel_seconds -
           (was_refilled_ ? 0.1 : 0.3) * (outcome.is_cold ? outcome.kernel_seconds : outcome.seconds);
  const double measured_kernel = seconds_a_lockstep_ * plain_lockstep_an_item_ * outcome.items;
  return plain_an_item_ * outcome.items + source_kernel - measured_kernel - outcome.seconds;
}

void Policy::order(const Outcome& outcome) {
  if (!outcome.is_cold) {
    std::shift_right(ordered_an_item_.begin(), ordered_an_item_.end(), 1);
    ordered_an_item_[0] = outcome.seconds / outcome.items;
  }
  ordered_kernel_an_item_ = outcome.kernel_seconds / outcome.items;
  const double saved = seconds_saved(outcome);
  losses_ = saved > 0 ? 0 : losses_ + 1;
  if (saved > 0) looking_seconds_ = looking_items_ = 0;
  const bool is_still_learning =
      outcome.survey.depth > 1 && outcome.survey.hindsight_lane_use > 1.5 * outcome.survey.lane_use;
  // Steady calls soon skip sorting and observing.
  const bool gets_cheaper = outcome.survey.is_steady &&
                            outcome.kernel_seconds < 0.95 * source_kernel_seconds(outcome.survey).value_or(0);
  const bool has_lost = losses_ >= (is_still_learning || gets_cheaper ? longest_watch : 2);
  // A check leaves a gap in the history, and the calls after it may run as if unsorted.
  const double unsorted =
      outcome.kernel_seconds * (outcome.survey.lane_use / outcome.survey.source_lane_use - 1);
  const bool is_due =
      saved > 0 && calls_ >= 32 && seconds_ > patience * 2 * std::max(saved, was_refilled_ ? unsorted : 0);
  if (has_lost || is_due) enter(Phase::comparing);
}

/// Two calls, so that costs which alternate are compared like with like.
void Policy::compare(const Outcome& outcome) {
  if (outcome.is_cold && calls_ <= 2) return;
  const double plain = outcome.seconds / outcome.items;
  plain_an_item_ = ++plain_calls_ == 1 ? plain : (plain_an_item_ + plain) / 2;
  if (plain_calls_ < 2) return;
  plain_lockstep_an_item_ = lockstep_an_item_;
  is_first_look_ = false;
  const auto [last, before, third, fourth] = ordered_an_item_;
  double ordered = before > 0 ? (last + before) / 2 : last;
  if (fourth > 0) ordered = std::min(ordered, (third + fourth) / 2);  // One slow call must not decide.
  if (ordered > 0 && ordered < 0.97 * plain_an_item_) return enter(Phase::ordering);
  const double wasted = looking_seconds_ - plain_an_item_ * looking_items_;
  rest_seconds_ = patience * std::max(wasted, fixed_seconds + 0.1 * outcome.seconds);
  looking_seconds_ = looking_items_ = 0;
  // If the ordered kernel itself was far faster, it may have been a busy host that lost the comparison.
  const bool is_doubtful =
      ordered_kernel_an_item_ > 0 && ordered_kernel_an_item_ < 0.6 * seconds_a_lockstep_ * lockstep_an_item_;
  rest_calls_ = is_doubtful ? std::ldexp(8, 2 * doubtful_rests_++) : 0;
  enter(Phase::resting);
}

/// A rest is measured in time, so work that grows heavy is looked at sooner.
void Policy::rest(const Outcome& outcome) {
  const bool is_over = seconds_ >= rest_seconds_ || (rest_calls_ > 0 && calls_ >= rest_calls_);
  if (calls_ < 8 || !is_over) return;
  plain_an_item_ = outcome.is_cold ? 0 : outcome.seconds / outcome.items;
  enter(Phase::watching);
}

}  // namespace gpupp::detail
