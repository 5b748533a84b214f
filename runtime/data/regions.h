// Which host memory a range of items can touch. Parameters that overlap share a region, and so one buffer.
#ifndef GPUPP_RUNTIME_DATA_REGIONS_H
#define GPUPP_RUNTIME_DATA_REGIONS_H

#include <cstddef>
#include <vector>

#include "runtime/call.h"

namespace gpupp::detail {

struct Region {
  Bytes bytes;
  std::vector<int> parameters;
  std::vector<Bytes> outputs;  ///< What may be written.
  bool is_input = true;        ///< False if every byte is written before it is read.
  bool is_sliced = false;      ///< Separate ranges of items touch separate stretches of it.
  bool has_atomics = false;
  bool is_unsure =
      false;  ///< It may hold memory that is not the loop's, to be read with caution and not written.

  [[nodiscard]] bool is_written() const { return !outputs.empty(); }
};

/// Where a buffer must start for `bytes` to be as aligned in it as they are on the host, up to 16 bytes.
inline std::byte* aligned_origin(Bytes bytes) {
  constexpr std::size_t strictest_alignment = 16;
  return bytes.begin - reinterpret_cast<std::uintptr_t>(bytes.begin) % strictest_alignment;
}

/// Throws a Failure for a negative or overflowing size.
void check_sizes(const Call& call);

/// All that a parameter declares, within its limit if the call has limits.
Bytes declared_bytes(const Call& call, int parameter);

/// Whether no two items touch the same row of an array.
bool has_row_for_each_item(const Call& call, int parameter);

/// The regions of the whole call. Throws a Failure if the loop surely writes past a declared size.
std::vector<Region> regions_of(const Call& call);

/// The part of a region that `items` touch.
Region slice_of(const Call& call, const Region& region, ItemRange items);

}  // namespace gpupp::detail

#endif
