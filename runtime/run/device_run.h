// The device's part of one call: the first `items` items. start() copies in and queues the kernels; host
// threads may then run the other items; finish() waits and copies back. Each way to run has a file beside
// this.
#ifndef GPUPP_RUNTIME_RUN_DEVICE_RUN_H
#define GPUPP_RUNTIME_RUN_DEVICE_RUN_H

#include <optional>
#include <vector>

#include "runtime/data/copies.h"
#include "runtime/data/undo.h"
#include "runtime/kernel/device_folds.h"
#include "runtime/kernel/local_tallies.h"
#include "runtime/kernel/refill.h"
#include "runtime/kernel/sampler.h"
#include "runtime/kernel/spill_pool.h"
#include "runtime/kernel/watch.h"
#include "runtime/output/output_log.h"
#include "runtime/run/call_plan.h"
#include "runtime/state.h"

namespace gpupp::detail {

class DeviceRun {
 public:
  DeviceRun(Session& session, DeviceState& state, const Work& work, Count items, Measurements& measurements);

  /// Queues the whole call and gives true if nothing needs its end, and it is known to be short.
  bool run_ahead();

  void start();
  /// `hidden_seconds` have passed since start(). Gives the fold records of the device's items.
  std::vector<std::byte> finish(double hidden_seconds);

 private:
  [[nodiscard]] std::size_t wave_count(const Regions& sliced) const;
  [[nodiscard]] std::size_t wanted_group() const;

  /// Whether the device's own times are needed.
  [[nodiscard]] bool is_timed() const;
  cl_mem failure_log(int queue);

  void build();
  void build_later_kernels();
  Event launch_kernel(cl_command_queue queue, ItemRange positions, bool with_event);
  Regions place_shared_regions();
  void place(Region region);
  void run_in_waves(const Regions& sliced, std::size_t waves);
  void run_at_once();
  void push_arguments(cl_command_queue queue, ItemRange items, cl_mem failure_log);
  void run_kernel(cl_command_queue queue, ItemRange items, cl_mem failure_log);
  void run_in_slices(cl_command_queue queue, Count items);
  void learn_pace();
  void queue_downloads();
  void fetch_failures();
  void read_output();

  Session& session_;
  DeviceState& state_;
  const Work& work_;
  const Call& call_;
  Count items_;
  CallPlan plan_;
  Measurements& measurements_;
  Copies copies_;
  Watch watch_;
  long earlier_setups_;
  BalancedCall balancing_;
  Undo undo_{session_, call_};
  bool is_reported_ = is_reporting();
  Variant variant_;
  Kernels* kernels_ = nullptr;
  std::size_t group_ = 0;
  std::vector<Placed> placed_;  ///< Not yet on their way back.
  Event queue_end_;
  std::vector<Event> kernel_events_;
  std::vector<Count> slices_;  ///< On a device with a watchdog, the items of each of these events.
  int queues_ = 1;
  std::optional<DeviceFolds> folds_;
  std::optional<Sampler> sampler_;
  std::optional<RefillQueue> refill_;
  std::optional<OutputLog> output_;
  std::optional<SpillPool> pool_;
  LocalTallies tallies_;
  cl_uint turns_ = 1;  ///< Items for each work-item.
  double start_seconds_ = 0;
};

}  // namespace gpupp::detail

#endif
