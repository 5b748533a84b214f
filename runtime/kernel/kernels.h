// The kernels of one procedure on one device, each built when it is first needed.
#ifndef GPUPP_RUNTIME_KERNEL_KERNELS_H
#define GPUPP_RUNTIME_KERNEL_KERNELS_H

#include <map>
#include <optional>

#include "runtime/kernel/frame.h"

namespace gpupp::detail {

struct Kernels {
  Program program;
  Kernel run;
  std::optional<Kernel> fold;
};

class KernelSet {
 public:
  Kernels& get(Session& session, const Call& call, const Folds& folds, const Variant& variant,
               BuildCounts& counts);

 private:
  std::map<Variant, Kernels> built_;
};

/// The largest power of two, up to `wanted`, that the kernel and its fold records allow as a work-group.
std::size_t group_size(const Device& device, const Kernel& kernel, const Folds& folds, std::size_t wanted);

/// Sets the arguments through which a kernel's groups fold into `results`.
void push_folds(Kernel& kernel, const Folds& folds, std::size_t group, cl_mem results);

}  // namespace gpupp::detail

#endif
