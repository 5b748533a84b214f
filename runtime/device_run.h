// The device's part of one call: the first `items` items. start() copies in and queues the kernels; host
// threads may then run the other items; finish() waits and copies back.
#ifndef GPUPP_RUNTIME_DEVICE_RUN_H
#define GPUPP_RUNTIME_DEVICE_RUN_H

#include <optional>
#include <vector>

#include "runtime/data/copies.h"
#include "runtime/data/residents.h"
#include "runtime/report/recorder.h"
#include "runtime/settings.h"
#include "runtime/state.h"

namespace gpupp::detail {

/// A call with what is worked out once for both sides.
struct Work {
  const Call& call;
  const Folds& folds;
  const std::vector<Region>& regions;
  Residents& residents;
};

class DeviceRun {
 public:
  DeviceRun(Session& session, DeviceState& state, const Work& work, Count items, Measurements& measurements);
  DeviceRun(const DeviceRun&) = delete;
  DeviceRun& operator=(const DeviceRun&) = delete;
  ~DeviceRun();

  void start();
  /// `hidden_seconds` have passed since start(). Gives the fold records of the device's items.
  std::vector<std::byte> finish(double hidden_seconds);

 private:
  [[nodiscard]] bool is_split() const { return items_ < call_.launch.items; }
  [[nodiscard]] bool has_forecast() const;
  [[nodiscard]] Pivot pivot() const;
  [[nodiscard]] std::size_t wanted_group() const;
  [[nodiscard]] int wave_count(const std::vector<const Region*>& sliced) const;

  void choose_order();
  void build();
  std::vector<const Region*> place_shared_regions();
  void place(Region region);
  void run_in_waves(const std::vector<const Region*>& sliced, int waves);
  void run_at_once();
  void run_kernel(cl_command_queue queue, ItemRange items);
  void fold_further(std::size_t count);
  void collect_folds();
  void learn(double seconds);

  Session& session_;
  DeviceState& state_;
  const Work& work_;
  const Call& call_;
  Count items_;
  Measurements& measurements_;
  Copies copies_;
  long earlier_setups_;
  bool is_reported_ = is_reporting();
  Balance balance_ = Balance::off;
  Order order_ = Order::plain;
  Variant variant_;
  Kernels* kernels_ = nullptr;
  std::size_t group_ = 0;
  std::vector<Placed> placed_;
  std::vector<Event> kernel_events_;
  int queues_ = 1;
  cl_mem fold_records_ = nullptr;
  cl_mem spare_fold_records_ = nullptr;
  cl_mem folded_buffer_ = nullptr;
  std::size_t fold_count_ = 0;
  std::vector<std::byte> folded_;
  cl_mem samples_ = nullptr;
  std::vector<float> sampled_passes_;
  Survey survey_;
  double start_seconds_ = 0;
  bool has_finished_ = false;
};

}  // namespace gpupp::detail

#endif
