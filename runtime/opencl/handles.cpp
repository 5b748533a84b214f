#include "runtime/opencl/handles.h"

#include "runtime/failure.h"

namespace gpupp::detail {
namespace {

const char* status_name(cl_int status) {
#define GPUPP_STATUS(name) \
  case name:               \
    return #name
  switch (status) {
    GPUPP_STATUS(CL_DEVICE_NOT_FOUND);
    GPUPP_STATUS(CL_DEVICE_NOT_AVAILABLE);
    GPUPP_STATUS(CL_COMPILER_NOT_AVAILABLE);
    GPUPP_STATUS(CL_MEM_OBJECT_ALLOCATION_FAILURE);
    GPUPP_STATUS(CL_OUT_OF_RESOURCES);
    GPUPP_STATUS(CL_OUT_OF_HOST_MEMORY);
    GPUPP_STATUS(CL_PROFILING_INFO_NOT_AVAILABLE);
    GPUPP_STATUS(CL_BUILD_PROGRAM_FAILURE);
    GPUPP_STATUS(CL_MAP_FAILURE);
    GPUPP_STATUS(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    GPUPP_STATUS(CL_INVALID_VALUE);
    GPUPP_STATUS(CL_INVALID_DEVICE);
    GPUPP_STATUS(CL_INVALID_CONTEXT);
    GPUPP_STATUS(CL_INVALID_COMMAND_QUEUE);
    GPUPP_STATUS(CL_INVALID_MEM_OBJECT);
    GPUPP_STATUS(CL_INVALID_BINARY);
    GPUPP_STATUS(CL_INVALID_BUILD_OPTIONS);
    GPUPP_STATUS(CL_INVALID_PROGRAM_EXECUTABLE);
    GPUPP_STATUS(CL_INVALID_KERNEL_NAME);
    GPUPP_STATUS(CL_INVALID_ARG_SIZE);
    GPUPP_STATUS(CL_INVALID_KERNEL_ARGS);
    GPUPP_STATUS(CL_INVALID_WORK_GROUP_SIZE);
    GPUPP_STATUS(CL_INVALID_WORK_ITEM_SIZE);
    GPUPP_STATUS(CL_INVALID_OPERATION);
    GPUPP_STATUS(CL_INVALID_BUFFER_SIZE);
    GPUPP_STATUS(CL_INVALID_GLOBAL_WORK_SIZE);
    default:
      return "status";
  }
#undef GPUPP_STATUS
}

}  // namespace

void check(cl_int status, const char* call) {
  if (status == CL_SUCCESS) return;
  throw Failure(std::string(call) + " failed with " + status_name(status) + " (" + std::to_string(status) +
                ")");
}

void wait_for(const Event& event) {
  cl_event handle = event.get();
  check(clWaitForEvents(1, &handle), "clWaitForEvents");
}

double seconds_of(const Event& event, cl_profiling_info since) {
  const auto nanoseconds = [&](cl_profiling_info moment) {
    return query<cl_ulong>("clGetEventProfilingInfo", clGetEventProfilingInfo, event.get(), moment);
  };
  return 1e-9 * static_cast<double>(
                    static_cast<cl_long>(nanoseconds(CL_PROFILING_COMMAND_END) - nanoseconds(since)));
}

}  // namespace gpupp::detail
