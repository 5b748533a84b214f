// A call in waves: one part of the items is copied in and one out while a third computes.
#include <algorithm>
#include <array>

#include "runtime/clock.h"
#include "runtime/run/device_run.h"

namespace gpupp::detail {

std::size_t DeviceRun::wave_count(const Regions& sliced) const {
  const bool needs_whole_call =
      variant_.is_traced || variant_.is_refilled || variant_.is_sampled || watch_.has_shadows();
  return needs_whole_call ? 1 : plan_.wave_count(sliced);
}

void DeviceRun::run_in_waves(const Regions& sliced, std::size_t waves) {
  if (!placed_.empty()) session_.finish();
  queues_ = std::min(static_cast<int>(waves), Session::queue_count);
  std::array<cl_mem, Session::queue_count> failure_logs{};
  for (int queue = 0; queue < queues_; ++queue) failure_logs[queue] = failure_log(queue);
  watch_.start(queues_);
  const Count wave_items = parts(parts(items_, waves), group_) * group_;
  for (Count begin = 0, wave = 0; begin < items_; begin += wave_items, ++wave) {
    const ItemRange items{begin, std::min(begin + wave_items, items_)};
    cl_command_queue queue = session_.queue(static_cast<int>(wave % queues_));
    std::vector<Placed> slices;
    for (const Region* region : sliced) {
      const Stopwatch watch;
      const Placed& slice = slices.emplace_back(copies_.place(slice_of(call_, *region, items)));
      copies_.locate(slice);
      copies_.upload(queue, slice);
      if (wave == 0) measurements_.call.phases.copy_in += watch.seconds();
    }
    run_kernel(queue, items, failure_logs[wave % queues_]);
    for (const Placed& slice : slices) copies_.download(queue, slice);
    check(clFlush(queue), "clFlush");
  }
}

}  // namespace gpupp::detail
