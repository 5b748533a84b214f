// Which host memory a range of items can touch. Parameters that overlap share a region, and so one buffer.
#ifndef GPUPP_RUNTIME_DATA_REGIONS_H
#define GPUPP_RUNTIME_DATA_REGIONS_H

#include <cstddef>
#include <functional>
#include <vector>

#include "runtime/call.h"

namespace gpupp::detail {

struct Bytes {
  std::byte* begin = nullptr;
  std::byte* end = nullptr;

  [[nodiscard]] std::size_t size() const { return end - begin; }
  [[nodiscard]] bool overlaps(Bytes other) const {
    return std::less()(begin, other.end) && std::less()(other.begin, end);
  }
  [[nodiscard]] bool contains(Bytes other) const {
    return !std::less()(other.begin, begin) && !std::less()(end, other.end);
  }
};

struct Region {
  Bytes bytes;
  std::vector<int> parameters;
  std::vector<Bytes> outputs;  ///< What may be written.
  bool is_input = true;        ///< False if every byte is written before it is read.
  bool is_sliced = false;      ///< Separate ranges of items touch separate stretches of it.
  bool has_atomics = false;

  [[nodiscard]] bool is_written() const { return !outputs.empty(); }
};

/// Throws a Failure for a negative or overflowing size.
void check_sizes(const Call& call);

/// All that a parameter declares.
Bytes declared_bytes(const Call& call, int parameter);

/// The regions of the whole call. Throws a Failure if the loop surely writes past a declared size.
std::vector<Region> regions_of(const Call& call);

/// The regions of all that is declared, whatever the body is known to do with it.
std::vector<Region> declared_regions_of(const Call& call);

/// The part of a region that `items` touch.
Region slice_of(const Call& call, const Region& region, ItemRange items);

}  // namespace gpupp::detail

#endif
