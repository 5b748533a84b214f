#ifndef GPUPP_RUNTIME_DATA_BYTE_SET_H
#define GPUPP_RUNTIME_DATA_BYTE_SET_H

#include <vector>

#include "runtime/call.h"

namespace gpupp::detail {

/// The bytes that both have; of size 0 if there are none.
Bytes common_bytes(Bytes one, Bytes other);

/// A set of addresses that consists of a few stretches.
class ByteSet {
 public:
  void add(Bytes bytes);
  void remove(Bytes bytes);
  void clear() { stretches_.clear(); }

  [[nodiscard]] bool empty() const { return stretches_.empty(); }
  [[nodiscard]] bool contains(Bytes bytes) const;
  [[nodiscard]] bool overlaps(Bytes bytes) const;
  /// The stretches of `bytes` that are in the set, in rising order.
  [[nodiscard]] std::vector<Bytes> present(Bytes bytes) const;
  /// Those that are not.
  [[nodiscard]] std::vector<Bytes> missing(Bytes bytes) const;

 private:
  std::vector<Bytes> stretches_;  ///< Rising, with a gap between each two.
};

}  // namespace gpupp::detail

#endif
