#ifndef GPUPP_RUNTIME_BALANCE_SURVEY_H
#define GPUPP_RUNTIME_BALANCE_SURVEY_H

namespace gpupp::detail {

/// What a sample of a traced call's items tells. Lane use is useful work over the work of running in
/// lockstep.
struct Survey {
  int depth = 0;               ///< How many calls the history holds.
  double source_lockstep = 0;  ///< The whole call's lockstep work in source order.
  double source_lane_use = 1;
  double lane_use = 1;            ///< As the call ran.
  double hindsight_lane_use = 1;  ///< Had it been ordered by the methods that now lead.
  double accuracy = 0;
  bool is_steady = false;  ///< No prediction moved.
  double peak = 1;         ///< The highest predicted cost over the mean cost.
};

}  // namespace gpupp::detail

#endif
