#include "gpupp/footprint.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <optional>
#include <tuple>
#include <utility>

#include "runtime/footprint/meeting.h"

namespace gpupp::detail {
namespace {

class Hull {
 public:
  void add(const Walk& walk, const Shape& shape) {
    const Interval offsets = intersection({shape.low, shape.end - walk.bytes}, walk.within);
    if (offsets.is_empty()) return;
    low_ = std::min(low_, static_cast<Count>(offsets.low));
    end_ = std::max(end_, static_cast<Count>(offsets.high + walk.bytes));
  }
  [[nodiscard]] std::pair<Count, Count> elements(Count bytes) const {
    if (low_ >= end_) return {0, 0};
    const int shift = std::countr_zero(static_cast<std::size_t>(bytes));
    if (bytes >> shift == 1) return {low_ >> shift, -(-end_ >> shift)};
    return {floor_of(low_, bytes), ceiling_of(end_, bytes)};
  }

 private:
  Count low_ = std::numeric_limits<Count>::max();
  Count end_ = std::numeric_limits<Count>::min();
};

/// How a walk lies in the rows that one level's variable picks.
struct Rows {
  Count bytes = 0;  ///< From one to the next.
  /// What it touches, from the start of its row.
  Wide low = 0;
  Wide end = 0;
};

Rows rows_of(const Walk& walk, const Shape& shape, const Level& level, int number) {
  Count bytes = 0;
  for (const Stride& stride : walk.strides)
    if (stride.level == number) bytes += static_cast<Count>(stride.bytes);
  if (bytes <= 0) return {};
  const Axis& axis = shape.all_axes[number];
  const auto value = [&](Count trip) { return static_cast<Count>(level.first + trip * level.step); };
  const Count first = value(axis.first);
  const Count last = value(axis.last);
  return {bytes, shape.low - Wide{bytes} * std::min(first, last),
          shape.end - Wide{bytes} * std::max(first, last)};
}

/// Whether the axes but one leave no gap.
bool is_dense(const Shape& shape, int left_out) {
  std::array<std::pair<Count, Count>, Shape::most_axes> steps;
  auto* end = steps.begin();
  for (const Axis& axis : shape.axes())
    if (&axis != &shape.all_axes[left_out]) *end++ = {std::max(axis.bytes, -axis.bytes), axis.steps()};
  std::sort(steps.begin(), end);
  Count covered = shape.width;
  return std::all_of(steps.begin(), end, [&](const std::pair<Count, Count>& step) {
    return step.first <= std::exchange(covered, covered + step.first * step.second);
  });
}

bool covers_rows(std::span<const Level> levels, const Walk& walk, int own_level, Count row_bytes) {
  if (walk.touch != Touch::covers || walk.start.low != walk.start.high) return false;
  const Shape shape(levels, walk);
  if (shape.state != Shape::State::known || shape.all_axes[own_level].steps() + 1 != levels[own_level].count)
    return false;
  const Rows rows = rows_of(walk, shape, levels[own_level], own_level);
  return rows.bytes == row_bytes && rows.low <= 0 && rows.end >= row_bytes && is_dense(shape, own_level);
}

bool is_backward_nest(const Walk& walk) {
  const auto is_backward = [](const Stride& stride) { return stride.over.high + 1 < stride.over.low; };
  return walk.touch == Touch::writes && std::ranges::count_if(walk.strides, is_backward) >= 2;
}

}  // namespace

Footprint footprint_of(std::initializer_list<Level> levels, std::initializer_list<Walk> walks, bool is_valid,
                       Count element_bytes, int own_level) {
  const bool has_none = std::ranges::any_of(levels, [](const Level& level) { return level.count <= 0; });
  const bool has_several =
      levels.size() == 0 || std::ranges::any_of(levels, [](const Level& level) { return level.count > 1; });
  Footprint result;
  result.may_meet = has_several && !has_none;
  if (!is_valid || levels.size() == 0) return result;

  std::optional<MeetingTest> meeting;
  if (result.may_meet && std::ranges::count(walks, Touch::writes, &Walk::touch) > 0)
    meeting.emplace(levels, walks);
  Hull all;
  Hull sure;
  Hull written;
  std::optional<Count> row_bytes;
  for (const Walk& walk : walks) {
    if (has_none || walk.touch == Touch::covers) continue;
    const Shape shape(levels, walk);
    if (shape.state == Shape::State::unknown) return result;
    if (shape.state == Shape::State::empty) continue;
    all.add(walk, shape);
    if (walk.is_sure) sure.add(walk, shape);
    if (walk.touch == Touch::writes) written.add(walk, shape);
    if (meeting) meeting->add(walk.touch, shape);
    if (own_level < 0 || row_bytes == 0) continue;
    const Rows rows = rows_of(walk, shape, levels.begin()[own_level], own_level);
    const bool is_inside = rows.low >= 0 && rows.end <= rows.bytes;
    row_bytes = is_inside && rows.bytes == row_bytes.value_or(rows.bytes) ? rows.bytes : 0;
  }

  result.is_known = true;
  result.has_backward_nest = std::ranges::any_of(walks, is_backward_nest);
  std::tie(result.first, result.end) = all.elements(element_bytes);
  std::tie(result.sure_first, result.sure_end) = sure.elements(element_bytes);
  std::tie(result.written_first, result.written_end) = written.elements(element_bytes);
  result.is_exact = result.first == result.sure_first && result.end == result.sure_end;
  if (row_bytes && *row_bytes % element_bytes == 0) result.row = *row_bytes / element_bytes;
  result.is_overwritten = result.row > 0 && std::ranges::any_of(walks, [&](const Walk& walk) {
                            return covers_rows(levels, walk, own_level, *row_bytes);
                          });
  result.may_meet = meeting && meeting->may_meet();
  return result;
}

}  // namespace gpupp::detail
