#include "test/runtime/shim.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <execinfo.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

namespace {

using Stack = std::vector<void*>;

bool is_armed = false;
const char* failed_call = nullptr;
std::map<Stack, int> seen;
std::set<std::pair<Stack, int>> failed;
std::atomic<long> events = 0;
std::atomic<long> objects = 0;
bool dooms_kernel = false;
cl_event doomed = nullptr;

/// Notes an argument if `size` is not 0, and gives the sum for the kernel.
size_t argument_bytes(cl_kernel kernel, cl_uint number = 0, size_t size = 0) {
  static std::mutex mutex;
  static auto& sizes = *new std::map<cl_kernel, std::vector<size_t>>;
  const std::lock_guard lock(mutex);
  if (size != 0) {
    sizes[kernel].resize(number);
    sizes[kernel].push_back(size);
  }
  size_t sum = 0;
  for (const size_t bytes : sizes[kernel]) sum += bytes;
  return sum;
}

bool pretends(const char* word) {
  const char* words = std::getenv("SHIM_DEVICE");
  return words != nullptr && std::strstr(words, word) != nullptr;
}

enum Stage : int { not_begun, begun, ended };
std::atomic<Stage> background = not_begun;

/// Lives as long as a thread that makes calls.
struct BackgroundCalls {
  std::set<std::string> names;

  BackgroundCalls() {
    // As a driver does, whose static objects must outlast a call.
    std::atexit([] {
      if (background != ended) std::puts("the driver was destroyed during a call");
    });
    background = begun;
    if (pretends("slow")) usleep(200000);
  }

  ~BackgroundCalls() {
    std::printf("background:");
    for (const char* name : {"clGetPlatformIDs", "clCreateContext", "clEnqueueMapBuffer"})
      if (names.contains(name)) std::printf(" %s", name);
    std::puts("");
    background = ended;
  }
};

bool fails(const char* call) {
  if (pretends("watched") && gettid() != getpid()) {
    thread_local BackgroundCalls calls;
    calls.names.insert(call);
  }
  if (pretends(call)) return true;
  if (!is_armed) return false;
  Stack stack(64);
  stack.resize(backtrace(stack.data(), static_cast<int>(stack.size())));
  if (!failed.emplace(stack, seen[stack]++).second) return false;
  is_armed = false;
  failed_call = call;
  return true;
}

template <class Handle>
Handle counted(Handle handle) {
  if (handle != nullptr) ++objects;
  return handle;
}

cl_int with_event(cl_int status, const cl_event* event) {
  if (status == CL_SUCCESS && event != nullptr) ++events;
  return status;
}

std::nullptr_t refuse(cl_int* status) {
  if (status != nullptr) *status = CL_OUT_OF_RESOURCES;
  return nullptr;
}

template <class Value>
void answer(void* place, Value value) {
  if (place != nullptr) std::memcpy(place, &value, sizeof value);
}

/// The two are of one length.
void replace_text(void* text, const char* from, const char* to) {
  if (text != nullptr) std::copy_n(to, std::strlen(to), std::strstr(static_cast<char*>(text), from));
}

}  // namespace

void shim::arm() {
  seen.clear();
  failed_call = nullptr;
  is_armed = true;
}

const char* shim::disarm() {
  is_armed = false;
  return failed_call;
}

void shim::doom_next_kernel() { dooms_kernel = true; }

void shim::await_background(bool until_end) {
  while (background < (until_end ? ended : begun)) usleep(1000);
}

long shim::live_events() { return events; }
long shim::live_objects() { return objects; }

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and lists.
#define REAL(name) reinterpret_cast<decltype(&name)>(dlsym(RTLD_NEXT, #name))
#define CALL(name, parameters, arguments) \
  cl_int name parameters { return fails(#name) ? CL_OUT_OF_RESOURCES : REAL(name) arguments; }
#define ENQUEUE(name, parameters, arguments)                                             \
  cl_int name parameters {                                                               \
    return fails(#name) ? CL_OUT_OF_RESOURCES : with_event(REAL(name) arguments, event); \
  }
#define CREATE(Handle, name, parameters, arguments) \
  Handle name parameters { return fails(#name) ? refuse(status) : counted(REAL(name) arguments); }
#define RELEASE(name, Handle, count) \
  cl_int name(Handle handle) {       \
    --count;                         \
    return REAL(name)(handle);       \
  }
#define INFO size_t size, void *value, size_t *needed
#define WAITS cl_uint waits, const cl_event *list, cl_event *event
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
CALL(clGetPlatformIDs, (cl_uint n, cl_platform_id* ids, cl_uint* found), (n, ids, found))
CALL(clBuildProgram, (cl_program p, cl_uint n, const cl_device_id* d, const char* o, void (*f)(cl_program, void*), void* u), (p, n, d, o, f, u))
CALL(clGetProgramInfo, (cl_program p, cl_program_info i, INFO), (p, i, size, value, needed))
CALL(clGetEventProfilingInfo, (cl_event e, cl_profiling_info i, INFO), (e, i, size, value, needed))
CALL(clWaitForEvents, (cl_uint n, const cl_event* list), (n, list))
CALL(clFlush, (cl_command_queue q), (q))
ENQUEUE(clEnqueueReadBuffer, (cl_command_queue q, cl_mem m, cl_bool b, size_t at, size_t n, void* p, WAITS), (q, m, b, at, n, p, waits, list, event))
ENQUEUE(clEnqueueWriteBuffer, (cl_command_queue q, cl_mem m, cl_bool b, size_t at, size_t n, const void* p, WAITS), (q, m, b, at, n, p, waits, list, event))
ENQUEUE(clEnqueueCopyBuffer, (cl_command_queue q, cl_mem a, cl_mem b, size_t from, size_t to, size_t n, WAITS), (q, a, b, from, to, n, waits, list, event))
ENQUEUE(clEnqueueFillBuffer, (cl_command_queue q, cl_mem m, const void* p, size_t size, size_t at, size_t n, WAITS), (q, m, p, size, at, n, waits, list, event))
ENQUEUE(clEnqueueUnmapMemObject, (cl_command_queue q, cl_mem m, void* p, WAITS), (q, m, p, waits, list, event))
ENQUEUE(clEnqueueMarkerWithWaitList, (cl_command_queue q, WAITS), (q, waits, list, event))
CREATE(cl_context, clCreateContext, (const cl_context_properties* p, cl_uint n, const cl_device_id* d, void (*f)(const char*, const void*, size_t, void*), void* u, cl_int* status), (p, n, d, f, u, status))
CREATE(cl_command_queue, clCreateCommandQueue, (cl_context c, cl_device_id d, cl_command_queue_properties p, cl_int* status), (c, d, p, status))
CREATE(cl_mem, clCreateBuffer, (cl_context c, cl_mem_flags f, size_t n, void* p, cl_int* status), (c, f, n, p, status))
CREATE(cl_program, clCreateProgramWithBinary, (cl_context c, cl_uint n, const cl_device_id* d, const size_t* sizes, const unsigned char** b, cl_int* each, cl_int* status), (c, n, d, sizes, b, each, status))
CREATE(cl_kernel, clCreateKernel, (cl_program p, const char* name, cl_int* status), (p, name, status))
RELEASE(clReleaseContext, cl_context, objects)
RELEASE(clReleaseCommandQueue, cl_command_queue, objects)
RELEASE(clReleaseMemObject, cl_mem, objects)
RELEASE(clReleaseProgram, cl_program, objects)
RELEASE(clReleaseKernel, cl_kernel, objects)
RELEASE(clReleaseEvent, cl_event, events)
// clang-format on

void* clEnqueueMapBuffer(cl_command_queue queue, cl_mem memory, cl_bool blocks, cl_map_flags flags, size_t at,
                         size_t bytes, WAITS, cl_int* status) {
  if (fails("clEnqueueMapBuffer")) return refuse(status);
  return REAL(clEnqueueMapBuffer)(queue, memory, blocks, flags, at, bytes, waits, list, event, status);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** texts,
                                     const size_t* sizes, cl_int* status) {
  if (fails("clCreateProgramWithSource")) return refuse(status);
  if (const char* folder = std::getenv("SHIM_SOURCES"))
    std::ofstream(folder + ('/' + std::to_string(std::hash<std::string>{}(texts[0]))) + ".cl") << texts[0];
  return counted(REAL(clCreateProgramWithSource)(context, count, texts, sizes, status));
}

cl_int clFinish(cl_command_queue queue) {
  if (fails("clFinish")) return CL_OUT_OF_RESOURCES;
  return pretends("hasty") ? REAL(clFlush)(queue) : REAL(clFinish)(queue);
}

cl_int clRetainEvent(cl_event event) {
  return fails("clRetainEvent") ? CL_OUT_OF_RESOURCES : with_event(REAL(clRetainEvent)(event), &event);
}

cl_int clGetEventInfo(cl_event event, cl_event_info what, INFO) {
  const cl_int status = REAL(clGetEventInfo)(event, what, size, value, needed);
  if (event == doomed && what == CL_EVENT_COMMAND_EXECUTION_STATUS)
    answer<cl_int>(value, CL_OUT_OF_RESOURCES);
  return status;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint number, size_t size, const void* value) {
  if (fails("clSetKernelArg")) return CL_OUT_OF_RESOURCES;
  argument_bytes(kernel, number, value != nullptr ? size : sizeof value);
  return REAL(clSetKernelArg)(kernel, number, size, value);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t* first,
                              const size_t* all, const size_t* group, WAITS) {
  if (fails("clEnqueueNDRangeKernel") || argument_bytes(kernel) > 1024) return CL_OUT_OF_RESOURCES;
  const cl_int status =
      REAL(clEnqueueNDRangeKernel)(queue, kernel, rank, first, all, group, waits, list, event);
  if (dooms_kernel && event != nullptr) doomed = *event;
  if (dooms_kernel) dooms_kernel = false;
  return with_event(status, event);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info what, INFO) {
  if (fails("clGetKernelWorkGroupInfo")) return CL_OUT_OF_RESOURCES;
  const cl_int status = REAL(clGetKernelWorkGroupInfo)(kernel, device, what, size, value, needed);
  if (what == CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE && pretends("gpu"))
    answer<size_t>(value, pretends("wide") ? 64 : 32);
  return status;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id* ids,
                      cl_uint* found) {
  if (fails("clGetDeviceIDs")) return CL_OUT_OF_RESOURCES;
  const cl_int status = REAL(clGetDeviceIDs)(platform, type, room, ids, found);
  if (pretends("two")) {
    answer<cl_uint>(found, 2);
    if (room > 1) ids[1] = ids[0];
  }
  return status;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, INFO) {
  if (fails("clGetDeviceInfo")) return CL_OUT_OF_RESOURCES;
  const cl_int status = REAL(clGetDeviceInfo)(device, what, size, value, needed);
  if (what == CL_DEVICE_TYPE && pretends("gpu")) answer<cl_device_type>(value, CL_DEVICE_TYPE_GPU);
  if (what == CL_DEVICE_HOST_UNIFIED_MEMORY && pretends("gpu")) answer<cl_bool>(value, CL_FALSE);
  if (what == CL_DEVICE_DOUBLE_FP_CONFIG && pretends("no_double")) answer<cl_device_fp_config>(value, 0);
  if (what == CL_DEVICE_GLOBAL_MEM_SIZE && pretends("small_memory")) answer<cl_ulong>(value, 20000);
  if (what == CL_DEVICE_MAX_PARAMETER_SIZE) answer<size_t>(value, 1024);
  if (what == CL_DEVICE_OPENCL_C_VERSION && pretends("old")) replace_text(value, "C 1.2", "C 1.1");
  if (what == CL_DEVICE_EXTENSIONS && pretends("no_atomics64"))
    replace_text(value, "int64_base", "int00_base");
  if (what == CL_DEVICE_EXTENSIONS && pretends("host_buffers"))
    replace_text(value, "cl_khr_3d_image_writes", "cl_nv_create_buffer   ");
  return status;
}

void* clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char* name) {
  if (std::strcmp(name, "clCreateBufferNV") != 0)
    return REAL(clGetExtensionFunctionAddressForPlatform)(platform, name);
  return reinterpret_cast<void*>(
      +[](cl_context context, cl_mem_flags flags, cl_bitfield, size_t bytes, void* from, cl_int* status) {
        return clCreateBuffer(context, flags | CL_MEM_ALLOC_HOST_PTR, bytes, from, status);
      });
}
