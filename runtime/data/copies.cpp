#include "runtime/data/copies.h"

#include "runtime/data/addresses.h"
#include "runtime/data/pages.h"
#include "runtime/needs.h"

namespace gpupp::detail {

Placed Copies::place(const Region& region) {
  // Otherwise the elements are all of one type, and need no more than its alignment.
  const bool is_mixed =
      region.parameters.size() > 1 || region.is_unsure || call_.parameter(region.parameters[0]).type.is_blob;
  std::byte* origin = is_mixed ? aligned_origin(region.bytes) : region.bytes.begin;
  Placed placed{region, session_.borrow(region.bytes.end - origin), origin};
  // Items may fail before the writes that they are otherwise sure to make.
  if (!region.is_input && can_fail(call_.procedure) && region.bytes.size() > 0)
    placed.region.is_input = !is_last_writable(pages_around(region.bytes));
  return placed;
}

void Copies::locate(const Placed& placed) {
  for (const int number : placed.region.parameters)
    locations[number] = {placed.buffer,
                         static_cast<cl_long>(address(call_.argument(number).data) - address(placed.origin))};
}

void Copies::upload(cl_command_queue queue, const Placed& placed) {
  if (!placed.region.is_input) return;
  session_.staging().upload(queue, placed.transfer(placed.region.bytes));
  traffic[placed.region.parameters[0]].bytes_in += static_cast<long long>(placed.region.bytes.size());
}

void Copies::keep_original(Placed& placed) {
  const Transfer all = placed.transfer(placed.region.bytes);
  placed.original = session_.borrow(all.offset + all.bytes);
  session_.commands().send("clEnqueueCopyBuffer", clEnqueueCopyBuffer, session_.queue(), placed.buffer,
                           placed.original, all.offset, all.offset, all.bytes);
}

std::optional<std::size_t> Copies::slots_to_download(const Placed& placed) const {
  const bool is_merged = placed.original != nullptr;
  std::size_t slots = 0;
  for (const Bytes& output : placed.region.outputs) {
    if (!is_merged && !session_.staging().is_staged(output.size())) return std::nullopt;
    slots += parts(output.size(), Staging::slot_bytes / (is_merged ? 2 : 1));
  }
  return slots;
}

void Copies::download(cl_command_queue queue, const Placed& placed) {
  for (const Bytes& output : placed.region.outputs) {
    if (placed.original != nullptr) {
      session_.staging().download_changes(queue, placed.transfer(output), placed.original);
    } else {
      session_.staging().download(queue, placed.transfer(output));
    }
    traffic[placed.region.parameters[0]].bytes_out +=
        static_cast<long long>(output.size()) * (placed.original != nullptr ? 2 : 1);
  }
}

}  // namespace gpupp::detail
