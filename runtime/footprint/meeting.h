// Whether two different iterations can share a byte that one of them writes.
#ifndef GPUPP_RUNTIME_FOOTPRINT_MEETING_H
#define GPUPP_RUNTIME_FOOTPRINT_MEETING_H

#include <span>

#include "runtime/footprint/shape.h"

namespace gpupp::detail {

/// Collects the shapes of one footprint, as the key to this thread's recent answers.
class MeetingTest {
 public:
  MeetingTest(std::span<const Level> levels, std::span<const Walk> walks);

  /// For each walk that is not empty, in order. None may be unknown.
  void add(Touch touch, const Shape& shape);
  /// False only with a proof.
  [[nodiscard]] bool may_meet() const;

 private:
  struct Memory;

  void add(Count word);

  std::span<const Level> levels_;
  std::span<const Walk> walks_;
  Memory& memory_;
  std::size_t end_;  ///< Of the key, which may be beyond the memory.
  unsigned long long hash_ = 0;
};

}  // namespace gpupp::detail

#endif
