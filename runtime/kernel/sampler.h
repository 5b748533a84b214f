// Has a kernel store every mark's count for some groups of lanes, and works out how well the lanes were used.
#ifndef GPUPP_RUNTIME_KERNEL_SAMPLER_H
#define GPUPP_RUNTIME_KERNEL_SAMPLER_H

#include "runtime/call.h"
#include "runtime/call_record.h"
#include "runtime/opencl/program.h"

namespace gpupp::detail {

class Sampler {
 public:
  Sampler(Session& session, List<Mark> marks, Count items, std::size_t lanes);

  void push(Kernel& kernel) const { kernel.push(passes_, spacing_, lanes_); }
  [[nodiscard]] LaneSample read() const;

 private:
  [[nodiscard]] std::size_t count() const { return groups_ * lanes_ * marks_.size; }

  Session& session_;
  List<Mark> marks_;
  cl_uint lanes_;
  cl_uint spacing_;
  std::size_t groups_;
  cl_mem passes_;
};

}  // namespace gpupp::detail

#endif
