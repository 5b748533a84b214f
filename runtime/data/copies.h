// Puts the regions of a call on the device and brings them back, and counts the bytes.
#ifndef GPUPP_RUNTIME_DATA_COPIES_H
#define GPUPP_RUNTIME_DATA_COPIES_H

#include <optional>
#include <vector>

#include "runtime/data/regions.h"
#include "runtime/kernel/frame.h"

namespace gpupp::detail {

struct Traffic {
  long long bytes_in = 0;
  long long bytes_out = 0;
  bool is_resident = false;
};

/// A region in a buffer.
struct Placed {
  Region region;
  cl_mem buffer = nullptr;
  std::byte* origin = nullptr;  ///< The host address that the buffer's first byte stands for.
  cl_mem original = nullptr;    ///< A copy from before the kernel, if only its changes may come back.

  [[nodiscard]] Transfer transfer(Bytes part) const {
    return {buffer,           static_cast<std::size_t>(part.begin - origin),
            part.begin,       part.size(),
            region.is_unsure, region.is_input};
  }
};

class Copies {
 public:
  Copies(Session& session, const Call& call)
      : locations(call.size()), traffic(call.size()), session_(session), call_(call) {}

  /// In a borrowed buffer.
  Placed place(const Region& region);
  /// Points the region's parameters at it.
  void locate(const Placed& placed);
  void upload(cl_command_queue queue, const Placed& placed);
  /// For a region that is unsure, or that host threads write at the same time.
  void keep_original(Placed& placed);
  void download(cl_command_queue queue, const Placed& placed);
  /// The staging slots that download() takes; nothing if it would write host memory directly.
  [[nodiscard]] std::optional<std::size_t> slots_to_download(const Placed& placed) const;

  /// For each parameter.
  std::vector<Location> locations;
  std::vector<Traffic> traffic;

 private:
  Session& session_;
  const Call& call_;
};

}  // namespace gpupp::detail

#endif
