// The host's side of kernels/refill.cl.
#ifndef GPUPP_RUNTIME_KERNEL_REFILL_H
#define GPUPP_RUNTIME_KERNEL_REFILL_H

#include <string>

#include "runtime/kernel/frame.h"

namespace gpupp::detail {

/// What refill adds to a kernel's arguments.
inline constexpr std::size_t refill_words = 2;

/// Whether a call of this variant, with so many items, can be refilled.
bool can_refill(const Device& device, const Call& call, const Folds& folds, const Variant& variant,
                Count items);

/// The macros that kernels/refill.cl expects.
std::string refill_definitions(const HotLoop& loop);

/// What the lanes of a refilled kernel take their items from.
class RefillQueue {
 public:
  RefillQueue(Session& session, const HotLoop& loop);

  void push(Kernel& kernel) const { kernel.push(buffer_, cl_int{0}); }
  /// Before a launch. Gives the number of work-items that it should have.
  [[nodiscard]] Count fill(cl_command_queue queue, ItemRange positions) const;

 private:
  Session& session_;
  cl_mem buffer_;
  Count lanes_;
};

}  // namespace gpupp::detail

#endif
