#include "runtime/footprint/shape.h"

#include <algorithm>

namespace gpupp::detail {
namespace {

/// The sum of a walk's strides then fits in 64 bits, and that of their products in 128.
bool is_modest(Wide number) { return -Shape::farthest * 2 < number && number < Shape::farthest * 2; }

bool is_modest(const Interval& values) {
  return values.is_known && is_modest(values.low) && is_modest(values.high);
}

/// Leaves to an axis the trips in which the level's variable is among `values`.
void narrow(Axis& axis, const Level& level, const Interval& values) {
  const Interval all = values_in(level);
  if (values.low <= all.low && all.high <= values.high) return;
  const Interval ahead = level.step >= 0 ? Interval(values.low - level.first, values.high - level.first)
                                         : Interval(level.first - values.high, level.first - values.low);
  const Wide step = std::max<Wide>({level.step, -level.step, 1});
  const Wide last = level.step == 0 ? -1 : floor_of(ahead.high, step);
  axis.first = static_cast<Count>(std::max<Wide>(axis.first, ceiling_of(ahead.low, step)));
  axis.last = static_cast<Count>(std::min<Wide>(axis.last, last));
}

bool is_empty(const Walk& walk) {
  return walk.bytes <= 0 || walk.start.is_empty() ||
         std::ranges::any_of(walk.strides, [](const Stride& stride) { return stride.over.is_empty(); });
}

bool is_modest(std::span<const Level> levels, const Stride& stride) {
  if (!is_modest(stride.bytes) || !is_modest(stride.over)) return false;
  if (stride.level < 0) return true;
  const Level& level = levels[stride.level];
  return !level.wraps && is_modest(level.first) && is_modest(level.step);
}

}  // namespace

// NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): only the axes in use are set, for speed.
Shape::Shape(std::span<const Level> levels, const Walk& walk) {
  state = is_empty(walk) ? State::empty : State::unknown;
  if (state == State::empty || levels.size() > most_levels || !is_modest(walk.start) ||
      !is_modest(walk.bytes))
    return;
  for (const Level& level : levels) {
    if (!is_modest(level.count)) return;
    all_axes[axis_count++] = {0, 0, static_cast<Count>(level.count - 1)};
  }
  Wide start = walk.start.low;
  for (const Stride& stride : walk.strides) {
    if (stride.level < 0 && stride.bytes == 0 && stride.over.is_known) continue;
    if (!is_modest(levels, stride)) return;
    const auto bytes = static_cast<Count>(stride.bytes);
    if (stride.level < 0) {
      all_axes[axis_count++] = {bytes, 0, static_cast<Count>(stride.over.high - stride.over.low)};
      start += Wide{bytes} * static_cast<Count>(stride.over.low);
    } else {
      all_axes[stride.level].bytes += bytes;
      narrow(all_axes[stride.level], levels[stride.level], stride.over);
    }
  }
  if (std::ranges::any_of(axes(), [](const Axis& axis) { return axis.steps() < 0; })) {
    state = State::empty;
    return;
  }

  Wide below = 0;
  Wide above = walk.start.high - walk.start.low + walk.bytes;
  width = static_cast<Count>(above);
  for (std::size_t at = 0; at < axis_count; ++at) {
    Axis& axis = all_axes[at];
    if (axis.bytes == 0) continue;
    Wide bytes = axis.bytes;
    if (at < levels.size()) {
      // `over` bounds this value.
      const auto step = static_cast<Count>(levels[at].step);
      start += bytes * static_cast<Count>(levels[at].first + Wide{axis.first} * step);
      bytes *= step;
    }
    if (axis.steps() == 0) bytes = 0;
    if (!is_modest(bytes)) return;
    axis.bytes = static_cast<Count>(bytes);
    (bytes < 0 ? below : above) += Wide{axis.bytes} * axis.steps();
  }
  if (start + below < -farthest || start + above > farthest) return;
  base = static_cast<Count>(start);
  low = static_cast<Count>(start + below);
  end = static_cast<Count>(start + above);
  state = State::known;
}

}  // namespace gpupp::detail
