#include "runtime/balance/balanced_call.h"

#include <bit>
#include <utility>

namespace gpupp::detail {
namespace {

/// Fewer items leave a GPU's lanes idle in any order.
constexpr Count least_balanced_items = 2048;

const char* obstacle_to_balancing(const Device& device, const Call& call, Count items) {
  if (call.is_exact()) return "the items of a group run as they are given";
  const bool is_automatic = balance_setting() == Balance::automatic;
  if (call.procedure.marks.size == 0 && call.pivot_parameter() < 0) return "all iterations do about the same";
  if (!Balancer::can_balance(device, call.launch.items)) return "the device has no room for a history";
  if (is_automatic && !device.is_gpu) return "the device is no GPU";
  return is_automatic && items < least_balanced_items ? "there are too few iterations to gain" : nullptr;
}

}  // namespace

BalancedCall::BalancedCall(const Device& device, BalanceState& state, const Call& call, Count items)
    : state_(state), call_(call), items_(items) {
  if (const char* obstacle = obstacle_to_balancing(device, call, items)) {
    reason_ = obstacle;
    return;
  }
  const Balance wanted = setting_ = balance_setting();
  const int pivot = call.pivot_parameter();
  has_forecast_ = pivot >= 0 && !call.may_write(pivot);
  // Many loops are called once, and counting costs up to a sixth of a kernel's time.
  is_uncounted_ = !std::exchange(state.has_run, true) && is_automatic() && pivot < 0 && !is_reporting();
  if (is_automatic() && !is_uncounted_) order_ = state.policy.next(has_forecast_);
  if (wanted == Balance::on) order_ = state.balancer || has_forecast_ ? Order::ordered : Order::traced;
}

RefillChoice& BalancedCall::refill_choice() const {
  return order_ == Order::ordered ? state_.ordered_refill : state_.source_refill;
}

double BalancedCall::refill_gain(double lane_use) const {
  return RefillChoice::expected_gain(lane_use, state_.survey.source_lane_use, call_.procedure.hot_loop);
}

void BalancedCall::consider_refill(const Device& device) {
  if (balance_setting() == Balance::refill) {
    is_refilled_ = true;
    reason_ = "GPUPP_BALANCE asks for it";
  }
  // Refill has been measured only where lanes can vote, and needs several items for each lane.
  if (!is_automatic() || !device.has_tensor_cores || items_ < items_that_fill(device)) return;
  if (!is_repeated()) {
    is_refilled_ = (order_ == Order::traced || is_uncounted_) && call_.procedure.hot_loop.is_promising;
    return;
  }
  const Survey& survey = state_.survey;
  const bool is_predicted = order_ == Order::ordered && (survey.depth > 1 || has_forecast_);
  refill_gain_ = refill_gain(is_predicted ? std::max(survey.lane_use, survey.hindsight_lane_use)
                                          : survey.source_lane_use);
  is_refilled_ = refill_choice().next(refill_gain_, order_ != Order::traced && !state_.policy.is_comparing());
}

// A group that is narrower than the lanes still has them to itself, so its items wait for fewer others.
void BalancedCall::consider_spreading(const Device& device, std::size_t lanes) {
  // So many hide each other's latencies, and run as fast as one.
  constexpr Count groups_for_each_unit = 8;
  const auto group = std::bit_ceil<std::size_t>(parts(items_, groups_for_each_unit * device.compute_units));
  if (device.is_gpu && group < lanes && !call_.is_exact() && call_.procedure.hot_loop.step_weight > 0 &&
      balance_setting() == Balance::automatic)
    spread_group_ = group;
}

bool BalancedCall::may_refill() const {
  return refill_gain_ > 0 && RefillChoice::is_worth_trying(refill_gain(state_.survey.source_lane_use));
}

// A call that fails halfway leaves the history and the sort's bins in no known state.
BalancedCall::~BalancedCall() {
  if (balancer_ == nullptr) return;
  state_.balancer.reset();
  state_.policy = {};
}

bool BalancedCall::is_top_heavy() const {
  // Roughly what a GPU spends on starting the smallest groups.
  constexpr double least_seconds_an_item = 150e-12;
  const double seconds = state_.policy.useful_kernel_seconds(state_.survey);
  return order_ == Order::ordered && !is_refilled_ && state_.survey.peak > 3 &&
         seconds > least_seconds_an_item * static_cast<double>(items_);
}

Pivot BalancedCall::pivot(const std::vector<Location>& locations) const {
  const int number = call_.pivot_parameter();
  if (number < 0) return {};
  return {locations[number], call_.parameter(number).type.scalar};
}

void BalancedCall::build(Session& session, std::size_t lanes, BuildCounts& counts) {
  if (order_ == Order::plain) return;
  balancer_ = state_.balancer ? &*state_.balancer : &state_.balancer.emplace(session, lanes, counts);
}

void BalancedCall::before_copies(bool is_timed, bool beside_copies) {
  if (balancer_ == nullptr) return;
  is_beside_copies_ = beside_copies && !has_forecast_;
  balancer_->use_queue(is_beside_copies_ ? 1 : 0);
  balancer_->set_timed(is_timed);
  balancer_->reserve(call_.launch.items);
  if (is_automatic() && state_.policy.starts_afresh()) balancer_->forget();
  // The device sorts while the host fills the first pieces to copy.
  if (order_ != Order::ordered || has_forecast_) return;
  is_observed_ = !is_automatic() || !balancer_->has_order_of(items_) || !state_.steadiness.may_skip();
  balancer_->sort(items_);
  if (is_beside_copies_) balancer_->flush();
}

void BalancedCall::before_kernel(const std::vector<Location>& locations) {
  if (is_beside_copies_) balancer_->finish();
  if (order_ != Order::ordered || !has_forecast_) return;
  balancer_->forecast(items_, pivot(locations));
  balancer_->sort(items_);
}

void BalancedCall::push(Kernel& kernel) const {
  if (balancer_ != nullptr) balancer_->push_traces(kernel, order_ == Order::ordered);
}

void BalancedCall::observe(const std::vector<Location>& locations) {
  balancer_->observe(items_, pivot(locations), order_ == Order::ordered);
}

void BalancedCall::after_kernel(const std::vector<Location>& locations) {
  if (balancer_ != nullptr && is_observed_ && !is_beside_copies_) observe(locations);
}

void BalancedCall::during_downloads(const std::vector<Location>& locations,
                                    const std::vector<Event>& kernels) {
  if (!is_beside_copies_ || !is_observed_) return;
  wait_for(kernels.back());
  observe(locations);
  balancer_->flush();
}

void BalancedCall::read_survey() {
  if (balancer_ != nullptr && is_observed_) state_.survey = balancer_->survey(items_);
}

void BalancedCall::review(const std::vector<Location>& locations, Phases& phases) {
  if (balancer_ == nullptr) return;
  if (!is_observed_) {
    if (state_.steadiness.skips(phases.kernel)) return;
    is_observed_ = true;
    observe(locations);
    read_survey();
  }
  state_.steadiness.observed(state_.survey.is_steady, phases.kernel);
  phases.balancing = balancer_->take_seconds();
}

void BalancedCall::learn(double seconds, Measurements& measurements) {
  CallRecord& call = measurements.call;
  const Survey& survey = state_.survey;
  call.order = order_;
  call.reason = is_automatic() ? state_.policy.reason() : reason_;
  call.is_refilled = is_refilled_;
  if (is_automatic() && is_refilled_)
    call.reason = is_repeated() && refill_gain_ > 0
                      ? "in lockstep, lanes would wait for each other's inner loop"
                      : "the trips of an inner loop may differ, and nothing is measured yet";
  call.is_spread = spread_group_ > 0;
  if (call.is_spread && order_ != Order::ordered)
    call.reason = "the trips of an inner loop may differ, and there are lanes to spare";
  if (is_uncounted_) return;
  const Outcome outcome{
      order_,      static_cast<double>(items_), seconds, call.phases.kernel, measurements.is_cold, survey,
      is_refilled_};
  if (setting_ == Balance::on || is_automatic()) state_.policy.record(outcome);
  if (refill_gain_ > 0 && order_ != Order::traced && !outcome.is_cold)
    refill_choice().record(refill_gain_, is_refilled_, seconds / outcome.items);
  if (balancer_ == nullptr) return;
  measurements.balancing_bytes = static_cast<long long>(balancer_->bytes());
  balancer_ = nullptr;
  call.source_lane_use = survey.source_lane_use;
  call.lane_use = survey.lane_use;
  if (order_ != Order::ordered) return;
  call.prediction_accuracy = survey.accuracy;
  if (const auto source = state_.policy.source_kernel_seconds(survey))
    call.kernel_seconds_saved = *source - call.phases.kernel;
}

}  // namespace gpupp::detail
