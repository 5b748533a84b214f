#include "runtime/plan/cautious_read.h"

#include <algorithm>
#include <climits>

#include "gpupp/procedure.h"
#include "gpupp/resident.h"
#include "runtime/data/readable.h"

namespace gpupp::plan {
namespace {

/// Gives the number of bytes before the first bad address.
Count read_until_fault(std::span<const Group::Slice> slices, Count element_bytes, unsigned char* target) {
  std::vector<iovec> sources;
  for (const Group::Slice& slice : slices) {
    void* data = detail::untyped(slice.data);
    if (sources.empty() || static_cast<char*>(sources.back().iov_base) + sources.back().iov_len != data) {
      sources.push_back({data, 0});
    }
    sources.back().iov_len += slice.elements * element_bytes;
  }
  for (const iovec& source : sources) detail::read_on_host(source.iov_base, source.iov_len);
  return static_cast<Count>(detail::read_until_fault(target, sources));
}

}  // namespace

void read_cautiously(std::span<Group::Slice> slices, Count element_bytes, unsigned char* target) {
  bool has_failed = false;
  while (!slices.empty()) {
    // Bad addresses come in runs, so after one the slices go singly.
    const auto batch = slices.first(std::min<std::size_t>(slices.size(), has_failed ? 1 : IOV_MAX));
    Count left = read_until_fault(batch, element_bytes, target);
    has_failed = false;
    for (Group::Slice& slice : batch) {
      const Count bytes = slice.elements * element_bytes;
      has_failed = slice.is_unreadable = left < bytes;
      left -= bytes;
      target += bytes;
      slices = slices.subspan(1);
      if (has_failed) break;
    }
  }
}

}  // namespace gpupp::plan
