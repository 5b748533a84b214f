// Owners of OpenCL's handles, and the check of its statuses.
#ifndef GPUPP_RUNTIME_OPENCL_HANDLES_H
#define GPUPP_RUNTIME_OPENCL_HANDLES_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <memory>
#include <string>
#include <type_traits>

namespace gpupp::detail {

template <auto Release>
struct Releaser {
  void operator()(auto* handle) const noexcept { Release(handle); }
};

template <class Handle, auto Release>
using Owner = std::unique_ptr<std::remove_pointer_t<Handle>, Releaser<Release>>;

using Context = Owner<cl_context, clReleaseContext>;
using Queue = Owner<cl_command_queue, clReleaseCommandQueue>;
using Memory = Owner<cl_mem, clReleaseMemObject>;
using Program = Owner<cl_program, clReleaseProgram>;
using KernelHandle = Owner<cl_kernel, clReleaseKernel>;
using Event = Owner<cl_event, clReleaseEvent>;

/// Throws a Failure that names the call and the status, unless that is CL_SUCCESS.
void check(cl_int status, const char* call);

/// Calls a clCreate function, whose last argument is the status.
template <class Owned, class Create, class... Arguments>
Owned create(const char* call, Create function, Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  Owned owned{function(arguments..., &status)};
  check(status, call);
  return owned;
}

/// Calls a clGet…Info function whose answer is text.
template <class Query, class... Arguments>
std::string query_text(const char* call, Query function, Arguments... arguments) {
  std::size_t size = 0;
  check(function(arguments..., 0, nullptr, &size), call);
  std::string text(size + 1, '\0');
  check(function(arguments..., size, text.data(), nullptr), call);
  return text.substr(0, text.find('\0'));
}

/// Calls a clGet…Info function whose answer is one value.
template <class Value, class Query, class... Arguments>
Value query(const char* call, Query function, Arguments... arguments) {
  Value value{};
  check(function(arguments..., sizeof value, &value, nullptr), call);
  return value;
}

void wait_for(const Event& event);

/// How long a finished command took from the moment `since`.
double seconds_of(const Event& event, cl_profiling_info since = CL_PROFILING_COMMAND_START);

}  // namespace gpupp::detail

#endif
