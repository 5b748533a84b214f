#include "runtime/data/byte_set.h"

#include <algorithm>

namespace gpupp::detail {

Bytes common_bytes(Bytes one, Bytes other) {
  std::byte* begin = std::max(one.begin, other.begin, std::less());
  return {begin, std::max(begin, std::min(one.end, other.end, std::less()), std::less())};
}

void ByteSet::add(Bytes bytes) {
  if (contains(bytes)) return;
  const auto first = std::ranges::lower_bound(stretches_, bytes.begin, {}, &Bytes::end);
  const auto end = std::ranges::upper_bound(stretches_, bytes.end, {}, &Bytes::begin);
  if (first != end) bytes = {std::min(bytes.begin, first->begin), std::max(bytes.end, (end - 1)->end)};
  stretches_.insert(stretches_.erase(first, end), bytes);
}

void ByteSet::remove(Bytes bytes) {
  if (!overlaps(bytes)) return;
  const auto first = std::ranges::upper_bound(stretches_, bytes.begin, {}, &Bytes::end);
  const auto end = std::ranges::lower_bound(stretches_, bytes.end, {}, &Bytes::begin);
  const Bytes below{std::min(first->begin, bytes.begin), bytes.begin};
  const Bytes above{bytes.end, std::max((end - 1)->end, bytes.end)};
  stretches_.erase(first, end);
  add(below);
  add(above);
}

bool ByteSet::contains(Bytes bytes) const {
  return bytes.size() == 0 || std::ranges::any_of(stretches_, [&](Bytes own) { return own.contains(bytes); });
}

bool ByteSet::overlaps(Bytes bytes) const {
  return bytes.size() > 0 && std::ranges::any_of(stretches_, [&](Bytes own) { return own.overlaps(bytes); });
}

std::vector<Bytes> ByteSet::present(Bytes bytes) const {
  std::vector<Bytes> found;
  for (const Bytes own : stretches_)
    if (const Bytes common = common_bytes(own, bytes); common.size() > 0) found.push_back(common);
  return found;
}

std::vector<Bytes> ByteSet::missing(Bytes bytes) const {
  std::vector<Bytes> found;
  for (const Bytes own : stretches_) {
    const Bytes common = common_bytes(own, bytes);
    if (common.size() == 0) continue;
    if (common.begin != bytes.begin) found.push_back({bytes.begin, common.begin});
    bytes.begin = common.end;
  }
  if (bytes.size() > 0) found.push_back(bytes);
  return found;
}

}  // namespace gpupp::detail
