#include "runtime/kernel/device_folds.h"

#include <utility>

namespace gpupp::detail {
namespace {

/// The host joins this many records faster than one more kernel starts.
constexpr std::size_t most_host_records = 256;
/// As in fold.cl.
constexpr std::size_t records_a_work_item = 4;

}  // namespace

DeviceFolds::DeviceFolds(Session& session, const Folds& folds, Kernel& fold_kernel, std::size_t most_records,
                         bool has_several_launches)
    : session_(session),
      folds_(folds),
      kernel_(fold_kernel),
      group_(group_size(session.device(), fold_kernel, folds, 256)),
      wanted_(has_several_launches ? 1 : most_host_records),
      records_(session.borrow(most_records * folds.record_size())),
      spare_(session.borrow(parts(most_records, records_a_work_item * group_) * folds.record_size())) {}

cl_mem DeviceFolds::records() {
  collect();
  return records_;
}

void DeviceFolds::shrink(std::size_t count) {
  shrunk_ = records_;
  for (cl_mem other = spare_; count > wanted_; std::swap(shrunk_, other)) {
    push_folds(kernel_.push(shrunk_, static_cast<cl_uint>(count)), folds_, group_, other);
    kernel_.run(session_.queue(), parts(count, records_a_work_item), group_);
    count = parts(count, records_a_work_item * group_);
  }
  shrunk_count_ = count;
}

void DeviceFolds::collect() {
  if (shrunk_count_ == 0) return;
  const std::size_t bytes = std::exchange(shrunk_count_, 0) * folds_.record_size();
  collected_.resize(collected_.size() + bytes);
  session_.read_now(shrunk_, &collected_[collected_.size() - bytes], bytes);
}

std::vector<std::byte> DeviceFolds::take() {
  collect();
  return std::move(collected_);
}

}  // namespace gpupp::detail
