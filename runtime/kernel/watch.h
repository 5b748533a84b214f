// The checks of one call on a device: the host's side of kernels/watch.cl, which says how they work.
#ifndef GPUPP_RUNTIME_KERNEL_WATCH_H
#define GPUPP_RUNTIME_KERNEL_WATCH_H

#include <string>
#include <vector>

#include "runtime/failure.h"
#include "runtime/kernel/check.h"
#include "runtime/kernel/frame.h"

namespace gpupp::detail {

/// An element was stored twice, and the quick check cannot tell whether that is a meeting. The call is one
/// that may run again, and the check then looks closer.
class RepeatedStore : public Failure {
 public:
  RepeatedStore() : Failure("an element is stored twice") {}
};

/// Whether each array of a kernel with these Variant::checks has a Window, and whether that has a shadow.
bool has_windows(const std::vector<unsigned>& codes);
bool has_shadow(unsigned code);

/// The macros that kernels/frame.cl and kernels/watch.cl expect.
std::string watch_definitions(const Call& call, const std::vector<unsigned>& codes);

class Watch {
 public:
  /// `has_repeated_stores` is kept from call to call.
  Watch(Session& session, const Call& call, const std::vector<Region>& regions, const Checks& checks,
        bool& has_repeated_stores);

  /// For Variant::checks.
  [[nodiscard]] const std::vector<unsigned>& codes() const { return codes_; }
  [[nodiscard]] bool is_on() const { return !regions_.empty(); }
  [[nodiscard]] bool has_shadows() const { return !shadows_.empty(); }

  /// Before the first kernel, for the first `queues` queues. With shadows there can be only one.
  void start(int queues);
  /// For push_parameters().
  [[nodiscard]] std::vector<Window> windows(ItemRange items) const;
  void push(Kernel& kernel, cl_command_queue queue) const;
  /// Waits for the kernels. Throws a Failure for what they found, or RepeatedStore.
  void report();

 private:
  struct Finding;
  struct Findings;

  struct Shadow {
    const Region* region = nullptr;
    std::byte* origin = nullptr;  ///< Where the first grain starts.
    std::size_t grains = 0;
    std::size_t cleared_bytes = 0;
    std::size_t bytes = 0;
    cl_mem buffer = nullptr;
  };

  void add_shadow(const Region& region, bool may_repeat);
  [[nodiscard]] const Shadow& shadow_of(int number) const;
  [[nodiscard]] Bytes window_of(int number, ItemRange items) const;
  [[nodiscard]] std::string access_text(const Finding& finding) const;
  [[nodiscard]] std::string stray_text(const Finding& finding) const;
  [[nodiscard]] std::string meeting_text(const Finding& finding) const;

  Session& session_;
  const Call& call_;
  bool& has_repeated_stores_;
  std::vector<unsigned> codes_;
  std::vector<const Region*> regions_;  ///< For each parameter; null where it touches nothing.
  std::vector<Shadow> shadows_;
  std::vector<cl_mem> findings_;  ///< For each queue.
};

}  // namespace gpupp::detail

#endif
