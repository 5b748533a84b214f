// One array with a copy on a device, of which host code never sees a stale byte. Each byte is in one of three
// states:
//
//   closed    Only the device's copy is current. Its page allows no access, and a fault fetches it.
//   guarded   The device's copy is current. Its page allows no writing. What is closed is also guarded.
//   loose     The host's copy is current. A loop compares it with a mirror of the device's before it runs,
//             and fetches what it may have written before it returns.
//
// The array may have been freed. So only pages that a loop is about to use are guarded, and a guard is
// trusted only as long as the page is seen to have it. docs/runtime.md gives the reasons for all this.
#ifndef GPUPP_RUNTIME_DATA_RESIDENT_ARRAY_H
#define GPUPP_RUNTIME_DATA_RESIDENT_ARRAY_H

#include <optional>

#include "runtime/data/page_faults.h"
#include "runtime/data/pages.h"
#include "runtime/opencl/session.h"

namespace gpupp::detail {

/// Its users exclude each other. Faults do not wait for them, but only for the PageLock, which each of the
/// public functions takes unless it says otherwise.
class ResidentArray final : PageOwner {
 public:
  /// `capacity` is the size of the allocation if that is known to hold nothing but the array, and else 0.
  ResidentArray(Bytes bytes, std::size_t capacity);
  ResidentArray(const ResidentArray&) = delete;
  ResidentArray& operator=(const ResidentArray&) = delete;
  /// Needs the PageLock. What has not been fetched is lost.
  ~ResidentArray();

  [[nodiscard]] Bytes bytes() const { return bytes_; }
  /// With the rest of the pages that it may close.
  [[nodiscard]] Bytes reach() const { return reach_; }
  [[nodiscard]] Device* device() const { return device_; }
  [[nodiscard]] cl_mem buffer() const { return buffer_.get(); }
  /// The address that the buffer's first byte stands for.
  [[nodiscard]] std::byte* origin() const;

  /// Makes the device's copy of `part` current. The array is on that device, or on none.
  void lend(Session& session, Bytes part);
  /// A kernel that may write `part` is on `queue`.
  void note_writes(Bytes part, cl_command_queue queue);
  [[nodiscard]] bool has_loose_bytes(Bytes part) const;
  /// Sends for the loose bytes that kernels have written, and gives whether there are any. They are accepted
  /// once they have arrived. See Residents::settle().
  bool request_owed(Session& session, const std::vector<Event>& kernels);
  void accept_owed();

  /// These open the device if they need it. After them, even a system call has that access to `part`.
  void allow_reading(Bytes part);
  void allow_writing(Bytes part);
  /// Copies what the device has not written of `part`, whether or not it was seen to change. No other thread
  /// writes it meanwhile.
  void upload(Bytes part);
  void leave_device();

  /// For fork() and exit(). These need the PageLock. The first fails while the device is in use.
  bool try_to_fetch_all() noexcept;
  void abandon_device();

  int keepers = 1;

 private:
  bool open_at(std::byte* address, bool is_fresh) override;

  void survey();
  [[nodiscard]] bool is_sealed() const;
  bool has_own_mapping();
  void drop_lost_guards(Bytes part);
  void take(Session& session, Bytes part, PageAccess left_to_host);
  void guard(Session& session, Bytes pages);
  void hand_over(Session& session, Bytes pages);
  void send(Session& session, Bytes pages);
  void compare(Session& session, Bytes loose);
  void close(Bytes pages);
  void fetch(Bytes pages, const PageFiller& fill);
  void fetch_directly(Bytes pages);
  void unguard(Bytes pages);
  [[nodiscard]] Transfer transfer(Bytes part, std::byte* host) const;
  std::byte* mirror_of(Bytes part);

  Bytes bytes_;
  Bytes reach_;
  std::size_t capacity_;
  bool is_surveyed_ = false;
  bool can_guard_;
  Bytes mapping_;  ///< Its own, as malloc made it; empty if it has none.
  bool is_freed_ = false;
  bool is_output_ = false;  ///< A kernel has written it.

  Device* device_ = nullptr;
  Memory buffer_;
  cl_command_queue queue_ = nullptr;  ///< A read on it comes after every kernel that writes the array.

  ByteSet guarded_;
  ByteSet closed_;
  std::optional<Mapping> mirror_;
  ByteSet mirrored_;  ///< The loose bytes that the mirror and the device agree on.
  ByteSet owed_;      ///< The loose bytes that this call may have written.
  int faults_ = 0;    ///< Since a loop last took pages.
};

}  // namespace gpupp::detail

#endif
