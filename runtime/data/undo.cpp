#include "runtime/data/undo.h"

namespace gpupp::detail {

void Undo::keep(const Region& region, const ResidentBuffer& resident) {
  const std::size_t bytes = region.bytes.size();
  if (!region.is_input || !region.is_written() || bytes == 0 || !needs_undo(call_)) return;
  const auto offset = static_cast<std::size_t>(region.bytes.begin - resident.host);
  const Kept& kept = kept_.emplace_back(Kept{resident.buffer, session_.borrow(bytes), offset, bytes});
  session_.commands().send("clEnqueueCopyBuffer", clEnqueueCopyBuffer, session_.queue(), kept.original,
                           kept.copy, offset, 0, bytes);
}

void Undo::undo() {
  for (const Kept& kept : kept_)
    session_.commands().send("clEnqueueCopyBuffer", clEnqueueCopyBuffer, session_.queue(), kept.copy,
                             kept.original, 0, kept.offset, kept.bytes);
  session_.finish();
}

bool Undo::undo_if_failed() {
  if (!may_end_in(call_.procedure, Ending::exception_after_stores)) return false;
  session_.finish();
  try {
    session_.failure_log().report(call_, 1);
    return false;
  } catch (const ItemFailure&) {
    undo();
    return true;
  }
}

}  // namespace gpupp::detail
