// Copies between ordinary memory and a device. Large ones go in pieces through a ring of pinned memory: host
// threads fill or empty one piece while the device transfers another, at four times a driver's own speed.
#ifndef GPUPP_RUNTIME_OPENCL_STAGING_H
#define GPUPP_RUNTIME_OPENCL_STAGING_H

#include <cstddef>
#include <deque>
#include <utility>
#include <vector>

#include "runtime/opencl/commands.h"
#include "runtime/opencl/copiers.h"

namespace gpupp::detail {

/// A stretch of a device buffer and of host memory.
struct Transfer {
  cl_mem buffer = nullptr;
  std::size_t offset = 0;
  std::byte* host = nullptr;
  std::size_t bytes = 0;
  /// Some of the host memory may be somebody else's, read-only, or gone by now. Only changes can come back.
  bool is_unsure = false;
  /// Pages that the kernel has not changed must not be written.
  bool may_be_read_only = false;
};

/// Host memory must be left alone until complete() has returned and the queue has finished.
class Staging {
 public:
  static constexpr std::size_t slot_bytes = 2 << 20;
  /// So many pieces can be under way; one more completes the oldest.
  static constexpr std::size_t slot_count = 16;

  /// Without `pinning`, for a device that shares the host's memory, copies are direct where that is safe.
  Staging(cl_context context, Commands& commands, bool pinning)
      : context_(context), commands_(commands), pinning_(pinning) {}

  /// A staged upload has read the host's memory when it returns; a staged download writes it only when
  /// completed.
  [[nodiscard]] bool is_staged(std::size_t bytes) const;

  void upload(cl_command_queue queue, const Transfer& transfer);
  void download(cl_command_queue queue, const Transfer& transfer);
  /// Through the ring however small it is. The driver's own copy would make the host wait for each by itself.
  void download_staged(cl_command_queue queue, const Transfer& transfer);
  /// Downloads only the bytes that differ from those at the same offset in `original`.
  void download_changes(cl_command_queue queue, const Transfer& transfer, cl_mem original);

  /// Pins the ring now, if no copy has done so yet.
  void pin(cl_command_queue queue);
  /// The time that pinning the ring took since this was last called. It is start-up, not copying.
  double take_pinning_seconds() { return std::exchange(pinning_seconds_, 0); }

  void complete();
  /// Forgets the pieces under way; their queues must have finished.
  void abandon() noexcept { pieces_.clear(); }

 private:
  struct Piece {
    Event done = {};
    std::byte* slot = nullptr;
    Transfer download = {};                ///< Empty for an upload.
    bool has_original = false;             ///< In the slot's second half.
    std::vector<std::byte> own_slot = {};  ///< In place of one in the ring.
  };

  std::byte* next_slot(cl_command_queue queue);
  Event read_into(cl_command_queue queue, cl_mem buffer, const Transfer& part, std::byte* slot);
  void download_aside(cl_command_queue queue, const Transfer& transfer);
  void complete_oldest();

  Copiers copiers_;
  cl_context context_;
  Commands& commands_;
  bool pinning_;
  Memory pinned_;
  std::byte* ring_ = nullptr;
  double pinning_seconds_ = 0;
  std::size_t slots_used_ = 0;
  std::deque<Piece> pieces_;
};

}  // namespace gpupp::detail

#endif
