#include "runtime/run/call_plan.h"

#include <algorithm>
#include <bit>

#include "runtime/data/undo.h"
#include "runtime/kernel/spill_pool.h"
#include "runtime/needs.h"

namespace gpupp::detail {
namespace {

constexpr std::size_t megabyte = 1 << 20;

}  // namespace

bool CallPlan::is_aliased() const {
  return std::ranges::any_of(work_.regions, [](const Region& region) {
    return region.parameters.size() > 1 && region.is_written();
  });
}

/// The items of an exact launch can see how many they are, so they stay together.
bool CallPlan::is_paced() const {
  return device_.has_watchdog && !call_.is_exact() && items_ > items_that_fill(device_);
}

bool CallPlan::copies_much() const {
  return std::any_of(work_.regions.begin(), work_.regions.end(), [&](const Region& region) {
    return region.bytes.size() >= megabyte && !work_.residents.is_ready(region);
  });
}

bool CallPlan::has_inner_loop() const { return std::ranges::any_of(call_.procedure.marks, &Mark::loop); }

/// Uneven items need many small groups. Folds join within a group, which must have one item for each
/// work-item.
unsigned CallPlan::turns() const {
  if (call_.procedure.hot_loop.step_weight > 0 || !work_.folds.empty()) return 1;
  // Long items soon repay clearing the copies, and a last wave of few long groups would leave the device
  // idle.
  const Count waves = has_inner_loop() ? 4 : 1;
  return std::bit_floor(
      static_cast<unsigned>(std::clamp<Count>(items_ / (waves * items_that_fill(device_)), 1, 32)));
}

/// A group holds its place until its slowest item ends, so loops get small groups.
std::size_t CallPlan::wanted_group() const {
  if (!device_.is_gpu || items_ < Count{512} * device_.compute_units) return 64;
  return has_inner_loop() ? 128 : 256;
}

/// NVIDIA's driver offers groups of at most 256 unless the kernel asks for more. Larger ones take less local
/// memory for each work-item, and so leave more of it to the cache.
std::size_t CallPlan::wide_group() const {
  return device_.has_tensor_cores && has_inner_loop() && turns() > 1 ? 512 : 0;
}

/// Waves overlap copies with computing. OpenCL lets queues share only the buffers that none of them writes.
std::size_t CallPlan::wave_count(const Regions& sliced) const {
  auto shared_outputs = std::count_if(work_.regions.begin(), work_.regions.end(),
                                      [](const Region& region) { return region.is_written(); });
  std::size_t bytes = 0;
  for (const Region* region : sliced) {
    if (region->bytes.size() > device_.max_buffer_bytes) return 1;
    shared_outputs -= region->is_written() ? 1 : 0;
    bytes += region->bytes.size() * ((region->is_input ? 1 : 0) + (region->is_written() ? 1 : 0));
  }
  if (shared_outputs > 0 || !work_.folds.empty() || needs_undo(call_) || spills(call_.procedure)) return 1;
  if (call_.is_exact() || is_split() || items_ > batch) return 1;
  const std::size_t that_fill_the_device = items_ / items_that_fill(device_);
  return std::min(
      {bytes / (2 * megabyte), std::clamp<std::size_t>(bytes / (8 * megabyte), 4, 32), that_fill_the_device});
}

bool CallPlan::has_only_resident_results() const {
  if (call_.is_exact() || call_.launch.placement.split != Split::none || !work_.folds.empty() ||
      can_fail(call_.procedure) || (call_.procedure.needs & (needs_printf | needs_output)) != 0)
    return false;
  return std::ranges::any_of(work_.regions, &Region::is_written) &&
         std::ranges::all_of(work_.regions,
                             [&](const Region& region) { return work_.residents.is_ready(region); });
}

}  // namespace gpupp::detail
