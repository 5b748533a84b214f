// Building OpenCL programs, through the kernel cache, and running their kernels.
#ifndef GPUPP_RUNTIME_OPENCL_PROGRAM_H
#define GPUPP_RUNTIME_OPENCL_PROGRAM_H

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/opencl/session.h"

namespace gpupp::detail {

struct BuildCounts {
  int built = 0;
  int from_cache = 0;
};

/// Each line `#include <gpupp/NAME>` replaced by the embedded file runtime/kernels/NAME.
std::string with_library(std::string_view source);

/// NVIDIA's compiler ignores `#line` in its log; this puts the places that `source` names back.
std::string with_user_places(std::string_view log, std::string_view source);

/// Throws a Failure with the compiler's log.
Program build_program(Session& session, std::string_view source, BuildCounts& counts);

class Kernel {
 public:
  Kernel(Session& session, const Program& program, const char* name);

  /// The largest work-group that this kernel can have.
  [[nodiscard]] std::size_t group_limit() const { return group_limit_; }
  void limit_groups(std::size_t most) { group_limit_ = std::min(group_limit_, most); }
  /// How many work-items run in lockstep. A CPU device stands in for a GPU with 32.
  [[nodiscard]] std::size_t lanes() const { return lanes_; }

  /// These set the next arguments; run() starts again from the first.
  void push_bytes(const void* bytes, std::size_t size);
  /// As a __global pointer to a copy of the bytes.
  void push_in_memory(const void* bytes, std::size_t size);
  template <class... Values>
  Kernel& push(const Values&... values) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a buffer is passed as its handle, a pointer.
    (push_bytes(&values, sizeof values), ...);
    return *this;
  }

  /// Covers `items` with whole groups; `group` 0 runs exactly `items`. The event is null unless asked for.
  /// The work-items are numbered from `first`. Until the next push, it can be run again with the same
  /// arguments.
  Event run(cl_command_queue queue, std::size_t items, std::size_t group, bool with_event = false,
            std::size_t first = 0);

 private:
  [[nodiscard]] std::size_t property(cl_kernel_work_group_info what) const;
  [[nodiscard]] std::size_t find_lanes() const;

  Session* session_;
  KernelHandle handle_;
  std::size_t group_limit_ = property(CL_KERNEL_WORK_GROUP_SIZE);
  std::size_t lanes_ = find_lanes();
  std::vector<Memory> copies_;  ///< Of the present arguments. A queued kernel keeps its own hold on them.
  cl_uint next_argument_ = 0;
  bool has_run_ = false;
};

}  // namespace gpupp::detail

#endif
