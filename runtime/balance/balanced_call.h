// Balancing's part in one call on a device: the choice of order, the sort before, and the learning after.
#ifndef GPUPP_RUNTIME_BALANCE_BALANCED_CALL_H
#define GPUPP_RUNTIME_BALANCE_BALANCED_CALL_H

#include <optional>

#include "runtime/balance/balancer.h"
#include "runtime/balance/policy.h"
#include "runtime/balance/refill_choice.h"
#include "runtime/balance/steadiness.h"
#include "runtime/measurements.h"
#include "runtime/settings.h"

namespace gpupp::detail {

/// What balancing keeps of one loop on one device.
struct BalanceState {
  std::optional<Balancer> balancer;
  Policy policy;
  Steadiness steadiness;
  Survey survey;  ///< Of the latest call that was observed.
  bool has_run = false;
  RefillChoice source_refill;
  RefillChoice ordered_refill;
};

/// The steps are in the order of their use. All but the last do nothing in a plain call.
class BalancedCall {
 public:
  BalancedCall(const Device& device, BalanceState& state, const Call& call, Count items);
  BalancedCall(const BalancedCall&) = delete;
  BalancedCall& operator=(const BalancedCall&) = delete;
  ~BalancedCall();

  [[nodiscard]] Order order() const { return order_; }
  [[nodiscard]] bool is_refilled() const { return is_refilled_; }
  /// Fewer work-items than run in lockstep, or 0 if the call is not spread.
  [[nodiscard]] std::size_t spread_group() const { return spread_group_; }
  /// Whether later calls may be refilled.
  [[nodiscard]] bool may_refill() const;
  /// Whether an earlier call has been surveyed.
  [[nodiscard]] bool is_repeated() const { return state_.survey.depth > 0; }
  /// Whether later calls may run in another order.
  [[nodiscard]] bool is_automatic() const { return setting_ == Balance::automatic; }
  /// Whether an estimate of the call's time would mislead.
  [[nodiscard]] bool needs_true_time() const {
    return setting_ == Balance::on || is_refilled_ || may_refill() ||
           (is_automatic() && !state_.policy.is_resting());
  }
  /// Whether the call is sorted, and a few items take most of its time.
  [[nodiscard]] bool is_top_heavy() const;

  /// Only if the kernel can be refilled.
  void consider_refill(const Device& device);
  void consider_spreading(const Device& device, std::size_t lanes);
  void build(Session& session, std::size_t lanes, BuildCounts& counts);
  /// `beside_copies`: the call copies enough to hide balancing, which then takes a queue of its own.
  void before_copies(bool is_timed, bool beside_copies);
  void before_kernel(const std::vector<Location>& locations);
  void push(Kernel& kernel) const;
  void after_kernel(const std::vector<Location>& locations);
  void during_downloads(const std::vector<Location>& locations, const std::vector<Event>& kernels);
  void read_survey();
  /// Once the kernel's time is known.
  void review(const std::vector<Location>& locations, Phases& phases);
  void learn(double seconds, Measurements& measurements);

 private:
  [[nodiscard]] Pivot pivot(const std::vector<Location>& locations) const;
  [[nodiscard]] RefillChoice& refill_choice() const;
  [[nodiscard]] double refill_gain(double lane_use) const;
  void observe(const std::vector<Location>& locations);

  BalanceState& state_;
  const Call& call_;
  Count items_;
  bool has_forecast_ = false;
  bool is_observed_ = true;
  bool is_uncounted_ = false;  ///< A first call that the policy does not see.
  bool is_beside_copies_ = false;
  bool is_refilled_ = false;
  std::size_t spread_group_ = 0;
  double refill_gain_ = 0;  ///< As expected for this call; 0 unless refill is chosen automatically.
  Balance setting_ = Balance::off;
  Order order_ = Order::plain;
  const char* reason_ = "GPUPP_BALANCE asks for it";
  Balancer* balancer_ = nullptr;  ///< Null in a plain call, and once the call has ended well.
};

}  // namespace gpupp::detail

#endif
