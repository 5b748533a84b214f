#include "bench/rivals/opencl.h"

#include <gpupp/devices.h>

#include <algorithm>
#include <array>
#include <limits>
#include <stdexcept>

#include "bench/harness/measure.h"

namespace bench::opencl {
namespace {

cl_device_id find_device(const std::string& name) {
  constexpr cl_uint most = 64;
  std::array<cl_platform_id, most> platforms{};
  cl_uint platform_count = 0;
  check(clGetPlatformIDs(most, platforms.data(), &platform_count), "clGetPlatformIDs");
  for (cl_uint platform = 0; platform < std::min(most, platform_count); platform++) {
    std::array<cl_device_id, most> devices{};
    cl_uint count = 0;
    if (clGetDeviceIDs(platforms[platform], CL_DEVICE_TYPE_ALL, most, devices.data(), &count) != CL_SUCCESS)
      continue;
    for (cl_uint device = 0; device < std::min(most, count); device++) {
      std::array<char, 1024> text{};
      check(clGetDeviceInfo(devices[device], CL_DEVICE_NAME, text.size(), text.data(), nullptr),
            "clGetDeviceInfo");
      // gpupp adds a number to tell devices of one model apart.
      if (name.starts_with(text.data())) return devices[device];
    }
  }
  throw std::runtime_error("the hand-written kernels need an OpenCL device, and '" + name + "' is none");
}

}  // namespace

void check(cl_int status, const char* call) {
  if (status != CL_SUCCESS)
    throw std::runtime_error(call + (" failed with status " + std::to_string(status)));
}

Kernel make_kernel(const Program& program, const char* name) {
  cl_int status = CL_SUCCESS;
  Kernel kernel{clCreateKernel(program.get(), name, &status)};
  check(status, "clCreateKernel");
  return kernel;
}

Device::Device(std::string build_options)
    : name_(gpupp::default_device_name()), build_options_(std::move(build_options)), id_(find_device(name_)) {
  cl_int status = CL_SUCCESS;
  context_.reset(clCreateContext(nullptr, 1, &id_, nullptr, nullptr, &status));
  check(status, "clCreateContext");
  queue_.reset(clCreateCommandQueue(context_.get(), id_, 0, &status));
  check(status, "clCreateCommandQueue");
}

std::size_t Device::compute_units() const {
  cl_uint units = 0;
  check(clGetDeviceInfo(id_, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, nullptr), "clGetDeviceInfo");
  return units;
}

Program Device::build(const std::string& source) const {
  const char* text = source.c_str();
  cl_int status = CL_SUCCESS;
  Program program{clCreateProgramWithSource(context_.get(), 1, &text, nullptr, &status)};
  check(status, "clCreateProgramWithSource");
  if (clBuildProgram(program.get(), 1, &id_, build_options_.c_str(), nullptr, nullptr) == CL_SUCCESS)
    return program;
  std::size_t size = 0;
  clGetProgramBuildInfo(program.get(), id_, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
  std::vector<char> log(size + 1);
  clGetProgramBuildInfo(program.get(), id_, CL_PROGRAM_BUILD_LOG, size, log.data(), nullptr);
  throw std::runtime_error(std::string("a hand-written kernel does not build:\n") + log.data());
}

Buffer Device::allocate(std::size_t bytes, cl_mem_flags flags) const {
  cl_int status = CL_SUCCESS;
  Buffer buffer{clCreateBuffer(context_.get(), flags, bytes, nullptr, &status)};
  check(status, "clCreateBuffer");
  return buffer;
}

void Device::write(const Buffer& to, const void* from, std::size_t bytes, std::size_t offset) const {
  check(clEnqueueWriteBuffer(queue(), to.get(), CL_FALSE, offset, bytes, from, 0, nullptr, nullptr),
        "clEnqueueWriteBuffer");
}

Event Device::read(const Buffer& from, void* to, std::size_t bytes, std::size_t offset) const {
  cl_event event = nullptr;
  check(clEnqueueReadBuffer(queue(), from.get(), CL_FALSE, offset, bytes, to, 0, nullptr, &event),
        "clEnqueueReadBuffer");
  return Event{event};
}

void Device::fill(const Buffer& buffer, unsigned char byte, std::size_t bytes) const {
  check(clEnqueueFillBuffer(queue(), buffer.get(), &byte, 1, 0, bytes, 0, nullptr, nullptr),
        "clEnqueueFillBuffer");
}

void Device::finish() const { check(clFinish(queue()), "clFinish"); }

void Device::set_argument(const Kernel& kernel, cl_uint index, const Buffer& buffer) {
  cl_mem memory = buffer.get();
  check(clSetKernelArg(kernel.get(), index, sizeof(cl_mem), &memory), "clSetKernelArg");
}

void Device::enqueue(const Kernel& kernel, const Grid& grid) const {
  std::array<std::size_t, 3> items{};
  for (std::size_t axis = 0; axis < grid.items.size(); axis++)
    items.at(axis) = (grid.items[axis] + grid.group[axis] - 1) / grid.group[axis] * grid.group[axis];
  check(clEnqueueNDRangeKernel(queue(), kernel.get(), grid.items.size(), nullptr, items.data(),
                               grid.group.data(), 0, nullptr, nullptr),
        "clEnqueueNDRangeKernel");
}

std::size_t Device::best_group(const Kernel& kernel, const std::function<void(std::size_t)>& work,
                               const std::function<void()>& prepare) const {
  std::size_t limit = 0;
  check(clGetKernelWorkGroupInfo(kernel.get(), id_, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit, nullptr),
        "clGetKernelWorkGroupInfo");
  const auto time_of = [&](std::size_t group) {
    if (prepare) prepare();
    return milliseconds([&] {
      work(group);
      finish();
    });
  };
  std::size_t best = std::min<std::size_t>(limit, 32);
  time_of(best);  // The first launch also loads the kernel and places its buffers.
  double best_time = std::numeric_limits<double>::infinity();
  for (std::size_t group = best; group <= std::min<std::size_t>(limit, 1024); group *= 2) {
    constexpr double enough_milliseconds = 10;
    double spent = 0;
    for (int repeat = 0; repeat < 20 && spent < enough_milliseconds; repeat++) {
      const double time = time_of(group);
      spent += time;
      if (time >= best_time) continue;
      best_time = time;
      best = group;
    }
  }
  return best;
}

}  // namespace bench::opencl
