// What follows for the device's part of a call from its data and the device's limits. It sends no command.
#ifndef GPUPP_RUNTIME_RUN_CALL_PLAN_H
#define GPUPP_RUNTIME_RUN_CALL_PLAN_H

#include <vector>

#include "runtime/data/residents.h"
#include "runtime/fold.h"
#include "runtime/kernel/check.h"
#include "runtime/output/replay.h"
#include "runtime/run/thread_tallies.h"

namespace gpupp::detail {

/// A call with what is worked out once for both sides.
struct Work {
  const Call& call;
  const Folds& folds;
  const std::vector<Region>& regions;
  Residents& residents;
  const Checks& checks;
  ThreadTallies& thread_tallies;
  OutputRecords& printed;  ///< By the device.
};

/// Items in one kernel launch: a power of two, for the folds' tree, and within any device's 32-bit sizes.
inline constexpr Count batch = Count{1} << 30;

using Regions = std::vector<const Region*>;

class CallPlan {
 public:
  /// The device takes the first `items` items.
  CallPlan(const Device& device, const Work& work, Count items)
      : device_(device), work_(work), call_(work.call), items_(items) {}

  [[nodiscard]] bool is_split() const { return items_ < call_.launch.items; }
  [[nodiscard]] bool is_aliased() const;
  /// Whether kernels are queued in slices, for a watchdog.
  [[nodiscard]] bool is_paced() const;
  [[nodiscard]] bool copies_much() const;
  [[nodiscard]] bool has_inner_loop() const;
  [[nodiscard]] std::size_t wanted_group() const;
  /// A fixed size of work-group for a kernel with large local tallies, or 0.
  [[nodiscard]] std::size_t wide_group() const;
  /// Items for each work-item of a kernel with local tallies.
  [[nodiscard]] unsigned turns() const;
  /// `sliced` has the regions to copy that can be cut by items.
  [[nodiscard]] std::size_t wave_count(const Regions& sliced) const;
  /// Whether the caller can get at the results only in ways that wait for them.
  [[nodiscard]] bool has_only_resident_results() const;

 private:
  const Device& device_;
  const Work& work_;
  const Call& call_;
  Count items_;
};

}  // namespace gpupp::detail

#endif
