#include "gpupp/loop_objects.h"
#include "runtime/opencl/device.h"

namespace gpupp::detail {

UnpackedBits::UnpackedBits(const Placement& placement, const Extent& words)
    : words_(words.base),
      // Host threads use the words themselves, but an empty array would not make them keep order.
      count_(may_use_device(placement) ? 8 * words.end_element * words.element_bytes
                                       : std::min<Count>(words.end_element, 1)),
      bytes_(new unsigned char[2 * count_ + 1]()) {
  for (Count bit = 0; bit < count_; ++bit)
    bytes_[bit] = bytes_[count_ + bit] = words_[bit / 8] >> bit % 8 & 1;
}

UnpackedBits::~UnpackedBits() { delete[] bytes_; }

void UnpackedBits::write_back() const {
  for (Count bit = 0; bit < count_; ++bit)
    if (bytes_[bit] != bytes_[count_ + bit]) words_[bit / 8] ^= 1 << bit % 8;
}

}  // namespace gpupp::detail
