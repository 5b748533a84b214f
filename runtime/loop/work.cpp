#include <algorithm>

#include "gpupp/loop_work.h"
#include "runtime/data/changes.h"

namespace gpupp::detail {
namespace {

constexpr WorkBytes unproved{0, -1, 0, -1};

struct Elements {
  Count first = 0;
  Count end = 0;

  [[nodiscard]] bool is_empty() const { return first >= end; }
  [[nodiscard]] bool holds(const Elements& other) const {
    return other.is_empty() || (first <= other.first && other.end <= end);
  }
  [[nodiscard]] Elements joined(const Elements& other) const {
    return is_empty() ? other : Elements{std::min(first, other.first), std::max(end, other.end)};
  }
};

/// What the footprint may reach of the extent.
Elements reach(const Extent& extent, const Footprint& footprint) {
  if (!footprint.is_known) return {extent.first_element, extent.end_element};
  return {std::max(extent.first_element, footprint.first), std::min(extent.end_element, footprint.end)};
}

}  // namespace

WorkBytes work_bytes(const Extent& extent, const Footprint& footprint, Wide first, Wide end) {
  if (!footprint.is_known) return unproved;
  if (footprint.first >= footprint.end) return {};
  const Wide size = extent.element_bytes;
  if (footprint.has_backward_nest) return unproved;
  if (first < 0 || footprint.first * size != first || footprint.end * size != end) return unproved;
  if (footprint.written_first != footprint.first || footprint.written_end != footprint.end) return unproved;
  if (footprint.first < extent.first_element || footprint.end > extent.end_element) return unproved;
  return {static_cast<long>(first), static_cast<long>(end)};
}

WorkBytes preset_work_bytes(Extent& extent, bool is_whole, const WorkFootprints& footprints, Wide first,
                            Wide end) {
  const auto& [all, filling, later_writes] = footprints;
  const Count size = extent.element_bytes;
  const Elements filled{filling.written_first, filling.written_end};
  if (!filling.is_known || !filled.holds(reach(extent, later_writes))) return unproved;
  if (!filled.is_empty() && (Wide{filled.first} * size != first || Wide{filled.end} * size != end))
    return unproved;

  const Elements copied = reach(extent, all);
  if (!copied.holds(filled)) return unproved;
  if (!is_whole && extent.existing < 0) {
    // Behind a raw pointer, only what is stated or surely touched is known to exist.
    const Elements known = filled.joined({extent.touched_first, extent.touched_end});
    if (!all.is_known || !known.holds({all.first, all.end})) return unproved;
  }
  if (copied.is_empty()) return {};
  if (copied.first < 0) return unproved;

  extent.written_first = copied.first;
  extent.written_end = copied.end;
  const Elements own = filled.is_empty() ? Elements{copied.first, copied.first} : filled;
  return {own.first * size, own.end * size, copied.first * size, copied.end * size};
}

WorkRestorer::WorkRestorer(const Extent& extent) : bytes_(written_bytes(extent)) {
  if (bytes_.size <= 0) return;
  read_on_host(bytes_.begin, bytes_.size);
  saved_ = new char[bytes_.size];
  std::copy_n(reinterpret_cast<const char*>(bytes_.begin), bytes_.size, saved_);
}

WorkRestorer::~WorkRestorer() {
  // Only the host changes the array, so a resident one is either current here or as it was.
  if (saved_ != nullptr)
    copy_changes(reinterpret_cast<std::byte*>(bytes_.begin), reinterpret_cast<std::byte*>(saved_),
                 bytes_.size);
  delete[] saved_;
}

}  // namespace gpupp::detail
