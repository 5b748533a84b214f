#include "preproc/engine/preprocess/unit.h"

#include <algorithm>

namespace gpupp {

Index Unit::segment_at(std::size_t offset) const {
  const auto later = std::ranges::partition_point(
      segments, [&](const Segment& segment) { return segment.range.begin <= offset; });
  return static_cast<Index>(later - segments.begin() - 1);
}

}  // namespace gpupp
