// Brings a few bytes back sooner than a copy can. On an H100 a copy ends 8 microseconds after the kernel
// before it, and a kernel that writes into host memory 1 after. Only NVIDIA's driver offers such memory.
#ifndef GPUPP_RUNTIME_OPENCL_COURIER_H
#define GPUPP_RUNTIME_OPENCL_COURIER_H

#include <span>
#include <vector>

#include "runtime/opencl/program.h"

namespace gpupp::detail {

class Courier {
 public:
  /// The device has_host_buffers.
  Courier(Session& session, BuildCounts& counts);

  /// Queues up to two stretches of one buffer, on the queue of all that is under way. False if there is no
  /// room for them.
  bool send(cl_command_queue queue, std::span<const Transfer> transfers);
  /// Waits for all that was sent, and writes it to its place.
  void receive();
  /// Forgets what is under way; its queue must have finished.
  void abandon() noexcept;

 private:
  struct Parcel {
    std::byte* destination = nullptr;
    const std::byte* source = nullptr;
    std::size_t bytes = 0;
  };

  [[nodiscard]] bool has_arrived() const;

  Session& session_;
  Program program_;
  Kernel kernel_;
  Memory memory_;
  cl_uint* box_;  ///< Its first word is the number of the last delivery.
  bool is_working_ = true;
  cl_uint deliveries_ = 0;
  cl_uint words_used_ = 0;
  cl_command_queue queue_ = nullptr;
  std::vector<Parcel> parcels_;
};

}  // namespace gpupp::detail

#endif
