// The arrays that gpupp::resident keeps on a device. Each has a host copy and a device copy, of which at
// least one is current; a stale one is refreshed when somebody needs it.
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

/// The resident arrays that one call touches, locked for it. Take it before opening a device.
class Residents {
 public:
  explicit Residents(const std::vector<Region>& regions);
  Residents(const Residents&) = delete;
  Residents& operator=(const Residents&) = delete;
  ~Residents();

  /// GPUPP_CHECK: throws a Failure if the host has written one without to_device(), and makes the host's
  /// copies current.
  void check(const Call& call);

  /// Makes the host's copy current wherever host threads are about to work.
  void prepare_for_host();
  /// Does so for what `device` cannot use in place: arrays on another device, or only partly resident.
  void prepare_for(const Device& device);

  /// The current device copy of a region, if that is where the call is to use it.
  std::optional<ResidentBuffer> buffer_for(Session& session, const Region& region);
  /// Whether buffer_for() has the region without a copy.
  [[nodiscard]] bool is_ready(const Region& region) const;
  /// Call as soon as a kernel is queued.
  void note_device_writes();

 private:
  struct Use {
    ResidentArray* array = nullptr;
    int parameter = 0;
    bool is_written = false;
    bool is_in_place = true;
  };

  static void use_host_copy(Use& use);
  /// The array on which the call uses a region in place, or null.
  [[nodiscard]] ResidentArray* holder_of(const Region& region) const;

  std::unique_lock<std::mutex> lock_;
  std::vector<Use> uses_;
};

}  // namespace gpupp::detail

#endif
