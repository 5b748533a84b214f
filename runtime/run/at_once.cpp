// A call whose data is all on the device before its kernel starts. Only such a call can change its order.
#include <algorithm>

#include "runtime/run/device_run.h"

namespace gpupp::detail {

void DeviceRun::run_at_once() {
  // Items that may run in any order cannot fold within their groups.
  const auto records_of = [&](Count items) {
    return variant_.is_traced || variant_.is_refilled ? items : parts(items, group_);
  };
  if (kernels_->fold)
    folds_.emplace(session_, work_.folds, *kernels_->fold, records_of(std::min(items_, batch)),
                   items_ > batch);
  if (variant_.is_sampled) sampler_.emplace(session_, call_.procedure.marks, items_, kernels_->run.lanes());
  cl_mem log = failure_log(0);
  watch_.start(1);
  balancing_.before_kernel(copies_.locations);
  const Count step = call_.is_exact() ? items_ : batch;
  for (ItemRange items; items.end < items_;) {
    items = {items.end, items.end + std::min(step, items_ - items.end)};
    run_kernel(session_.queue(), items, log);
    if (folds_) folds_->shrink(records_of(items.size()));
  }
  balancing_.after_kernel(copies_.locations);
}

}  // namespace gpupp::detail
