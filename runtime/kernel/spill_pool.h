// The global memory to which deep recursion moves its oldest frames (runtime/kernels/spill.cl).
#ifndef GPUPP_RUNTIME_KERNEL_SPILL_POOL_H
#define GPUPP_RUNTIME_KERNEL_SPILL_POOL_H

#include "runtime/opencl/program.h"
#include "runtime/opencl/session.h"

namespace gpupp::detail {

inline bool spills(const Procedure& procedure) { return (procedure.needs & needs_spills) != 0; }

/// For the kernels of one call, on the first queue.
class SpillPool {
 public:
  explicit SpillPool(Session& session);

  void push(Kernel& kernel) const { kernel.push(buffer_); }

 private:
  cl_mem buffer_;
};

}  // namespace gpupp::detail

#endif
