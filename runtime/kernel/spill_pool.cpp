#include "runtime/kernel/spill_pool.h"

#include <algorithm>
#include <limits>

#include "runtime/settings.h"

namespace gpupp::detail {

// The layout is that of kernels/spill.cl.
SpillPool::SpillPool(Session& session) {
  const Device& device = session.device();
  const std::size_t usual = std::min<std::size_t>(1 << 30, device.global_bytes / 32);
  const auto words = std::min<std::size_t>({bytes_setting("GPUPP_STACK_BYTES", usual) / sizeof(cl_ulong),
                                            device.max_buffer_bytes / (sizeof(cl_ulong) + 1),
                                            std::numeric_limits<cl_uint>::max()});
  const std::size_t head_bytes = (words / 2048 + 3) * sizeof(cl_ulong);
  buffer_ = session.borrow(head_bytes + words * sizeof(cl_ulong));
  const auto fill = [&](cl_uint value, std::size_t begin, std::size_t end) {
    session.commands().send("clEnqueueFillBuffer", clEnqueueFillBuffer, session.queue(), buffer_, &value,
                            sizeof value, begin, end - begin);
  };
  fill(static_cast<cl_uint>(words), 0, sizeof(cl_uint));
  fill(0, sizeof(cl_uint), head_bytes);
}

}  // namespace gpupp::detail
