#include "runtime/kernel/refill.h"

#include <algorithm>
#include <array>

namespace gpupp::detail {
namespace {

/// Far fewer than fit: more would make each slower, and the last heavy items end later. Measured on an H200,
/// heavy steps bear more, and so do items that come to the loop many times, since those differ less. Lanes
/// that wait for memory do not slow each other.
Count first_lanes(const HotLoop& loop) {
  return loop.is_nested || loop.gathers ? 1024 : loop.step_weight > 100 ? 640 : 512;
}

/// Where lanes can vote, a reserve comes too.
Count all_lanes(const Device& device, const HotLoop& loop) {
  if (device.has_tensor_cores) return items_that_fill(device);
  return (device.is_gpu ? first_lanes(loop) : 64) * device.compute_units;
}

/// The queue's entry, and one for each of a compute unit's four schedulers.
constexpr std::size_t queue_bytes = sizeof(cl_uint4) * 4 * 256;

}  // namespace

bool can_refill(const Device& device, const Call& call, const Folds& folds, const Variant& variant,
                Count items) {
  constexpr Count most_items = Count{1} << 30;
  const std::size_t room = std::min(device.max_buffer_bytes, device.global_bytes / 4);
  return call.procedure.hot_loop.step_weight > 0 && !call.is_exact() && variant.spare_words >= refill_words &&
         items <= most_items && items * folds.record_size() <= room;
}

std::string refill_definitions(const HotLoop& loop) {
  // In the units of a Mark's weight: the work between two votes, and that of taking an item.
  constexpr double burst_weight = 800;
  constexpr double taking_weight = 400;
  constexpr double lanes = 32;
  const int burst = static_cast<int>(std::clamp(burst_weight / loop.step_weight, 1.0, 16.0));
  const double patience =
      lanes * (loop.rest_weight + taking_weight) / (burst * static_cast<double>(loop.step_weight));
  return "#define GPUPP_BURST " + std::to_string(burst) + "\n#define GPUPP_PATIENCE " +
         std::to_string(static_cast<int>(std::clamp(patience, 1.0, 1e6))) + "\n#define GPUPP_FIRST_LANES " +
         std::to_string(first_lanes(loop)) + '\n';
}

RefillQueue::RefillQueue(Session& session, const HotLoop& loop)
    : session_(session), buffer_(session.borrow(queue_bytes)), lanes_(all_lanes(session.device(), loop)) {}

Count RefillQueue::fill(cl_command_queue queue, ItemRange positions) const {
  const std::array range = {static_cast<cl_uint>(positions.begin), static_cast<cl_uint>(positions.end), 0U,
                            0U};
  session_.commands().send("clEnqueueFillBuffer", clEnqueueFillBuffer, queue, buffer_, range.data(),
                           sizeof range, 0, queue_bytes);
  return std::min(positions.size(), lanes_);
}

}  // namespace gpupp::detail
