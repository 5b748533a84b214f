// The OpenCL C around a procedure's source, and the arguments that match it.
#ifndef GPUPP_RUNTIME_KERNEL_FRAME_H
#define GPUPP_RUNTIME_KERNEL_FRAME_H

#include <string>
#include <vector>

#include "runtime/call.h"
#include "runtime/fold.h"
#include "runtime/opencl/program.h"

namespace gpupp::detail {

/// What distinguishes the kernels of one procedure.
struct Variant {
  bool is_traced = false;     ///< Can run in any order, and leaves a trace of each item.
  bool counts_marks = false;  ///< If traced; not where a pivot gives the costs and there is only one path.
  bool is_sampled = false;    ///< Stores every mark's count for some items, for the report.
  bool is_aliased = false;    ///< Parameters overlap, so they cannot be `restrict`.
  bool is_refilled = false;   ///< See kernels/refill.cl.
  bool is_exact = false;
  bool is_wide = false;            ///< Item numbers need 64 bits.
  bool is_packed = false;          ///< All arguments of parameters but their buffers share one more buffer.
  std::string values_in_memory;    ///< A flag for each parameter.
  std::vector<unsigned> checks;    ///< A code for each parameter (see kernel/watch.h), or none.
  std::vector<int> local_tallies;  ///< The parameters whose sums go through local memory.
  std::size_t fixed_group = 0;     ///< The size of work-group that the kernel is compiled for, if any.
  std::size_t spare_words = 0;     ///< What is left of the room for arguments.

  auto operator<=>(const Variant&) const = default;  // NOLINT(modernize-use-nullptr): a false finding.
};

/// The plain variant for a call. Throws a Failure if the device takes too few arguments for it.
Variant variant_of(const Device& device, const Call& call, const Folds& folds, bool is_aliased,
                   std::vector<unsigned> checks = {});

std::string kernel_source(const Call& call, const Folds& folds, const Variant& variant);

/// Where a parameter's element 0 lies on the device; the offset is negative if only a later part is there.
struct Location {
  cl_mem buffer = nullptr;
  cl_long offset = 0;
};

/// What a kernel that checks its accesses knows of an array. Places are in bytes from element 0.
struct Window {
  cl_long first = 0;
  cl_ulong bytes = 0;
  cl_mem shadow = nullptr;
  cl_long shadowed_before = 0;
  cl_ulong grains = 0;
};

/// Sets the kernel's first arguments: the items, and the parameters. `locations` has an entry for each, and
/// so has `windows` if the variant checks.
void push_parameters(Kernel& kernel, const Call& call, const Variant& variant, ItemRange items,
                     const std::vector<Location>& locations, const std::vector<Window>& windows);

}  // namespace gpupp::detail

#endif
