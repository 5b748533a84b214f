// The arrays that gpupp::resident keeps on a device, as a call sees them. resident_array.h has the protocol.
#ifndef GPUPP_RUNTIME_DATA_RESIDENTS_H
#define GPUPP_RUNTIME_DATA_RESIDENTS_H

#include <mutex>
#include <optional>
#include <vector>

#include "runtime/data/regions.h"
#include "runtime/opencl/session.h"

namespace gpupp::detail {

class ResidentArray;

struct ResidentBuffer {
  cl_mem buffer = nullptr;
  std::byte* host = nullptr;  ///< The address that the buffer's first byte stands for.
};

/// The resident array that holds the byte at `pointer`; empty if none does.
Bytes resident_at(const void* pointer);

/// The resident arrays that one call touches, locked for it. Take it before opening a device. It
/// refers to `regions`.
class Residents {
 public:
  explicit Residents(const std::vector<Region>& regions);

  /// Makes the host's copy current wherever host threads are about to work.
  void prepare_for_host();
  /// Does so for what `device` cannot use in place: arrays on another device, or only partly resident. For
  /// the rest, copies what the host has changed, which is no part of the loop's time.
  void prepare_for(Device& device);

  /// The current device copy of a region, if that is where the call is to use it.
  std::optional<ResidentBuffer> buffer_for(Session& session, const Region& region);
  /// Whether buffer_for() has the region without a copy.
  [[nodiscard]] bool is_ready(const Region& region) const;
  [[nodiscard]] bool are_written() const;
  /// Whether settle() is sure to wait for the kernel.
  [[nodiscard]] bool has_loose_output() const;
  /// Call as soon as a kernel is queued.
  void note_device_writes(cl_command_queue queue);
  /// Call before the loop returns. Brings back what it wrote where no guard would. `kernels` are those
  /// that are not on the backlog's queue.
  void settle(Session& session, const std::vector<Event>& kernels);

 private:
  struct Use {
    ResidentArray* array = nullptr;
    bool is_written = false;
    bool is_in_place = true;
    bool is_lent = false;

    [[nodiscard]] bool is_written_in_place() const { return is_written && is_in_place; }
  };

  void use_host_copy(Use& use);
  /// The use of the array on which the call has a region in place, or null.
  [[nodiscard]] const Use* holder_of(const Region& region) const;

  const std::vector<Region>& regions_;
  std::unique_lock<std::mutex> lock_;
  std::vector<Use> uses_;
};

}  // namespace gpupp::detail

#endif
