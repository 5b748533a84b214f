// Brings the fold records that a call's kernels write down to a few, which the host joins.
#ifndef GPUPP_RUNTIME_KERNEL_DEVICE_FOLDS_H
#define GPUPP_RUNTIME_KERNEL_DEVICE_FOLDS_H

#include <vector>

#include "runtime/kernel/kernels.h"

namespace gpupp::detail {

class DeviceFolds {
 public:
  /// `most_records`: what one kernel launch writes. Several launches must come down to one record each, so
  /// that their records are of one level of the tree.
  DeviceFolds(Session& session, const Folds& folds, Kernel& fold_kernel, std::size_t most_records,
              bool has_several_launches);

  /// Where the next launch writes; waits for the records of the one before.
  cl_mem records();
  /// Queues the kernels that shrink a launch's `count` records.
  void shrink(std::size_t count);
  /// Waits. The records are in source order.
  std::vector<std::byte> take();

 private:
  void collect();

  Session& session_;
  const Folds& folds_;
  Kernel& kernel_;
  std::size_t group_;
  std::size_t wanted_;
  cl_mem records_;
  cl_mem spare_;
  cl_mem shrunk_ = nullptr;
  std::size_t shrunk_count_ = 0;
  std::vector<std::byte> collected_;
};

}  // namespace gpupp::detail

#endif
