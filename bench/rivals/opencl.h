// The few OpenCL calls that the hand-written rivals need. None of it goes through gpupp's runtime.
#ifndef GPUPP_BENCH_OPENCL_H
#define GPUPP_BENCH_OPENCL_H

#include <CL/cl.h>

#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

namespace bench::opencl {

template <auto Release>
struct Releaser {
  void operator()(auto* handle) const noexcept { Release(handle); }
};
template <class Handle, auto Release>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Releaser<Release>>;

using Buffer = Owned<cl_mem, clReleaseMemObject>;
using Event = Owned<cl_event, clReleaseEvent>;
using Kernel = Owned<cl_kernel, clReleaseKernel>;
using Program = Owned<cl_program, clReleaseProgram>;

void check(cl_int status, const char* call);

Kernel make_kernel(const Program& program, const char* name);

/// Global sizes are rounded up to whole groups.
struct Grid {
  std::vector<std::size_t> items;
  std::vector<std::size_t> group;
};

/// The device on which gpupp's loops run, with a context and an in-order queue of its own.
class Device {
 public:
  explicit Device(std::string build_options);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] cl_command_queue queue() const { return queue_.get(); }

  [[nodiscard]] std::size_t compute_units() const;

  [[nodiscard]] Program build(const std::string& source) const;
  [[nodiscard]] Buffer allocate(std::size_t bytes, cl_mem_flags flags = CL_MEM_READ_WRITE) const;

  /// These return at once; finish() waits.
  void write(const Buffer& to, const void* from, std::size_t bytes, std::size_t offset = 0) const;
  Event read(const Buffer& from, void* to, std::size_t bytes, std::size_t offset = 0) const;
  void fill(const Buffer& buffer, unsigned char byte, std::size_t bytes) const;
  void run(const Kernel& kernel, const Grid& grid, const auto&... arguments) const {
    cl_uint index = 0;
    (set_argument(kernel, index++, arguments), ...);
    enqueue(kernel, grid);
  }
  void finish() const;

  /// The work-group size, from 32 to the kernel's limit, with which `work` finishes soonest.
  /// `prepare` runs, untimed, before each try.
  std::size_t best_group(const Kernel& kernel, const std::function<void(std::size_t group)>& work,
                         const std::function<void()>& prepare = {}) const;

 private:
  static void set_argument(const Kernel& kernel, cl_uint index, const Buffer& buffer);
  template <class Number>
  static void set_argument(const Kernel& kernel, cl_uint index, const Number& number) {
    check(clSetKernelArg(kernel.get(), index, sizeof number, &number), "clSetKernelArg");
  }
  void enqueue(const Kernel& kernel, const Grid& grid) const;

  std::string name_;
  std::string build_options_;
  cl_device_id id_;
  Owned<cl_context, clReleaseContext> context_;
  Owned<cl_command_queue, clReleaseCommandQueue> queue_;
};

}  // namespace bench::opencl

#endif
