// What is measured of one call. The report adds these up.
#ifndef GPUPP_RUNTIME_CALL_RECORD_H
#define GPUPP_RUNTIME_CALL_RECORD_H

#include <optional>
#include <vector>

namespace gpupp::detail {

/// Seconds. Copies count only where nothing else hides them; in a split, `kernel` and `host` overlap.
struct Phases {
  double build = 0;  ///< Waiting for the device to open, and building or loading kernels.
  double copy_in = 0;
  double balancing = 0;  ///< Predicting and sorting.
  double kernel = 0;
  double host = 0;  ///< Iterations on host threads.
  double copy_out = 0;
};

enum class Order : unsigned char {
  plain,    ///< Source order, without counters.
  traced,   ///< Source order, counting marks.
  ordered,  ///< Sorted by predicted cost and path, counting marks.
};

struct CallRecord {
  long long number = 0;  ///< From 0.
  long long items = 0;
  long long device_items = 0;
  double device_share = 0;  ///< Of the predicted work.
  Order order = Order::plain;
  double seconds = 0;
  Phases phases;
  long long bytes_in = 0;
  long long bytes_out = 0;
  /// Calls that count marks: useful work over lockstep work, in source order and as run.
  std::optional<double> source_lane_use;
  std::optional<double> lane_use;
  /// Ordered calls: 1 less the predictions' absolute error over the total cost, at least 0.
  std::optional<double> prediction_accuracy;
  /// Ordered calls: the kernel time that source order is estimated to take, less the time taken.
  std::optional<double> kernel_seconds_saved;
  bool is_refilled = false;
  bool is_spread = false;
  const char* reason = "";  ///< Why the call ran in this way.
};

/// Groups of neighbouring work-items sampled evenly from one call.
struct LaneSample {
  long long call = 0;
  double lane_use = 1;
  std::vector<float> costs;  ///< For a picture: up to 64 groups, `lanes` costs each.
  /// For each mark: passes that iterations needed, and lane passes spent (`lanes` times each group's most).
  std::vector<double> useful_passes;
  std::vector<double> spent_passes;
  int lanes = 32;  ///< Work-items in a group.
};

}  // namespace gpupp::detail

#endif
