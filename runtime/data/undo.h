// An item that throws on the device runs again on the host, to throw the real exception. If it may have
// changed its own inputs by then, a failed call must leave the arrays as it found them. So must a call whose
// output did not fit, which runs again.
#ifndef GPUPP_RUNTIME_DATA_UNDO_H
#define GPUPP_RUNTIME_DATA_UNDO_H

#include <vector>

#include "runtime/data/residents.h"
#include "runtime/item_failure.h"
#include "runtime/output/replay.h"

namespace gpupp::detail {

inline bool needs_undo(const Call& call) {
  return may_end_in(call.procedure, Ending::exception_after_stores) || prints(call.procedure);
}

class Undo {
 public:
  Undo(Session& session, const Call& call) : session_(session), call_(call) {}

  /// Before the kernel: copies, within the device, a resident region that the call both reads and writes.
  void keep(const Region& region, const ResidentBuffer& resident);
  /// After the failures have been fetched, on one queue. True if the call needs undoing and an item has
  /// failed. The resident regions are then as they were, and nothing may be copied back.
  bool undo_if_failed();
  /// Makes the resident regions as they were.
  void undo();

 private:
  struct Kept {
    cl_mem original;
    cl_mem copy;
    std::size_t offset;
    std::size_t bytes;
  };

  Session& session_;
  const Call& call_;
  std::vector<Kept> kept_;
};

}  // namespace gpupp::detail

#endif
