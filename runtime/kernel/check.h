#ifndef GPUPP_RUNTIME_KERNEL_CHECK_H
#define GPUPP_RUNTIME_KERNEL_CHECK_H

#include "runtime/kernel/kernels.h"

namespace gpupp::detail {

/// GPUPP_CHECK: runs the call on a copy of its data and watches every access. Throws a Failure that names
/// an index outside its array, or two items that depend on each other.
void check_call(Session& session, KernelSet& kernels, const Call& call, const Folds& folds,
                BuildCounts& counts);

}  // namespace gpupp::detail

#endif
