// Decides from measured times whether a loop is balanced. It knows nothing of devices or clocks.
//
//   watching --gain in sight--> ordering --loses, or is due for a check--> comparing --ordering won-->
//   ordering
//      ^  \--none-------------------------------------------------------->     |
//      \---------------------- resting <--plain won----------------------------/
#ifndef GPUPP_RUNTIME_BALANCE_POLICY_H
#define GPUPP_RUNTIME_BALANCE_POLICY_H

#include <array>
#include <optional>

#include "runtime/balance/survey.h"
#include "runtime/call_record.h"

namespace gpupp::detail {

struct Outcome {
  Order order = Order::plain;
  double items = 0;
  double seconds = 0;
  double kernel_seconds = 0;  ///< Of calls that count marks.
  bool is_cold = false;       ///< `seconds` holds one-time costs.
  Survey survey;
  bool is_refilled = false;
};

class Policy {
 public:
  /// `has_forecast`: the host tells the costs beforehand, so even the first call can be ordered.
  [[nodiscard]] Order next(bool has_forecast) const;
  /// Whether the history is too old for the next call to build on.
  [[nodiscard]] bool starts_afresh() const { return phase_ == Phase::watching && calls_ == 0; }
  [[nodiscard]] bool is_resting() const { return phase_ == Phase::resting; }
  /// Why the next call runs as it does.
  [[nodiscard]] const char* reason() const;
  [[nodiscard]] bool is_comparing() const { return phase_ == Phase::comparing; }
  void record(const Outcome& outcome);

  /// What the kernel of an ordered call would take with all lanes busy; 0 if that is not known.
  [[nodiscard]] double useful_kernel_seconds(const Survey& survey) const;
  /// What it would have taken in source order, with refill if that was watched.
  [[nodiscard]] std::optional<double> source_kernel_seconds(const Survey& survey) const;

 private:
  enum class Phase : unsigned char { watching, ordering, comparing, resting };

  void enter(Phase phase);
  void watch(const Outcome& outcome);
  void order(const Outcome& outcome);
  void compare(const Outcome& outcome);
  void rest(const Outcome& outcome);
  [[nodiscard]] double seconds_saved(const Outcome& outcome) const;

  Phase phase_ = Phase::watching;
  int calls_ = 0;       ///< In this phase.
  double seconds_ = 0;  ///< In this phase.
  bool is_first_look_ = true;
  int losses_ = 0;

  double seconds_a_lockstep_ = 0;  ///< Kernel time in source order, for one unit of lockstep work.
  bool was_refilled_ = false;      ///< In the call that gave that time.
  double lockstep_an_item_ = 0;    ///< In the latest call that counted marks.
  std::array<double, 4> ordered_an_item_ = {};  ///< Seconds in the last four ordered calls; 0 if none.
  double ordered_kernel_an_item_ = 0;           ///< Seconds in the last ordered call, by the device's clock.

  int plain_calls_ = 0;
  double plain_an_item_ = 0;  ///< Seconds; 0 until measured.
  double plain_lockstep_an_item_ = 0;

  double looking_seconds_ = 0;  ///< Since the last rest.
  double looking_items_ = 0;
  double rest_seconds_ = 0;
  double rest_calls_ = 0;  ///< If not 0, the rest ends after so many calls at the latest.
  int doubtful_rests_ = 0;
};

}  // namespace gpupp::detail

#endif
