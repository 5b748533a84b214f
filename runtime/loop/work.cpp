#include <algorithm>

#include "gpupp/loop_work.h"

namespace gpupp::detail {

WorkBytes work_bytes(const Extent& extent, const Footprint& footprint, Wide first, Wide end) {
  constexpr WorkBytes unproved{0, -1};
  if (!footprint.is_known) return unproved;
  if (footprint.first >= footprint.end) return {};
  const Wide size = extent.element_bytes;
  if (first < 0 || footprint.first * size != first || footprint.end * size != end) return unproved;
  if (footprint.written_first != footprint.first || footprint.written_end != footprint.end) return unproved;
  if (footprint.first < extent.first_element || footprint.end > extent.end_element) return unproved;
  return {static_cast<long>(first), static_cast<long>(end)};
}

WorkRestorer::WorkRestorer(const Extent& extent) : bytes_(written_bytes(extent)) {
  if (bytes_.size <= 0) return;
  read_on_host(bytes_.begin, bytes_.size);
  saved_ = new char[bytes_.size];
  std::copy_n(reinterpret_cast<const char*>(bytes_.begin), bytes_.size, saved_);
}

WorkRestorer::~WorkRestorer() {
  // Only the host changes the array, so a resident one is either current here or as it was.
  if (saved_ != nullptr) std::copy_n(saved_, bytes_.size, reinterpret_cast<char*>(bytes_.begin));
  delete[] saved_;
}

}  // namespace gpupp::detail
