#include "runtime/opencl/device.h"

#include <CL/cl_ext.h>

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

#include "gpupp/launch.h"
#include "runtime/failure.h"
#include "runtime/opencl/driver_threads.h"
#include "runtime/opencl/kept_handlers.h"
#include "runtime/process.h"
#include "runtime/ranks.h"
#include "runtime/settings.h"

namespace gpupp::detail {
namespace {

std::vector<cl_platform_id> platforms() {
  cl_uint count = 0;
  const cl_int status = clGetPlatformIDs(0, nullptr, &count);
  if (status == CL_PLATFORM_NOT_FOUND_KHR) return {};
  check(status, "clGetPlatformIDs");
  std::vector<cl_platform_id> found(count);
  if (count > 0) check(clGetPlatformIDs(count, found.data(), nullptr), "clGetPlatformIDs");
  return found;
}

std::vector<cl_device_id> devices_of(cl_platform_id platform) {
  cl_uint count = 0;
  const cl_int status = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
  if (status == CL_DEVICE_NOT_FOUND) return {};
  check(status, "clGetDeviceIDs");
  std::vector<cl_device_id> found(count);
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, found.data(), nullptr), "clGetDeviceIDs");
  return found;
}

template <class Value>
Value property(cl_device_id id, cl_device_info what) {
  return query<Value>("clGetDeviceInfo", clGetDeviceInfo, id, what);
}

std::string defect_of(cl_device_id id) {
  // OpenCL 1.0 cannot be asked for its language.
  const std::string version = query_text("clGetDeviceInfo", clGetDeviceInfo, id, CL_DEVICE_VERSION);
  if (version.starts_with("OpenCL 1.0") || version.starts_with("OpenCL 1.1"))
    return "it has " + version.substr(0, version.find('.') + 2) + ", and gpupp needs 1.2";
  const std::string language = query_text("clGetDeviceInfo", clGetDeviceInfo, id, CL_DEVICE_OPENCL_C_VERSION);
  if (language.starts_with("OpenCL C 1.0") || language.starts_with("OpenCL C 1.1"))
    return "it has " + language.substr(0, language.find('.') + 2) + ", and gpupp needs 1.2";
  if (property<cl_bool>(id, CL_DEVICE_AVAILABLE) == 0) return "its driver says that it is not available";
  if (property<cl_bool>(id, CL_DEVICE_COMPILER_AVAILABLE) == 0) return "its driver has no compiler";
  return "";
}

std::unique_ptr<Device> describe(cl_platform_id platform, cl_device_id id) {
  const auto text = [&](cl_device_info what) {
    return query_text("clGetDeviceInfo", clGetDeviceInfo, id, what);
  };
  auto device = std::make_unique<Device>();
  device->platform = platform;
  device->id = id;
  device->name = text(CL_DEVICE_NAME);
  device->identity = device->name + '\n' + text(CL_DEVICE_VERSION) + '\n' + text(CL_DRIVER_VERSION);
  device->is_gpu = (property<cl_device_type>(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0;
  const std::string extensions = text(CL_DEVICE_EXTENSIONS);
  device->defect = defect_of(id);
  const bool is_nvidia = extensions.find("cl_nv_device_attribute_query") != std::string::npos;
  device->has_tensor_cores = is_nvidia && property<cl_uint>(id, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) >= 7;
  device->has_host_buffers = extensions.find("cl_nv_create_buffer") != std::string::npos;
  // Only NVIDIA's driver tells.
  device->has_watchdog =
      is_nvidia ? property<cl_bool>(id, CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV) != 0 : device->is_gpu;
  device->fails_at_finish = is_nvidia;
  device->max_argument_bytes = property<std::size_t>(id, CL_DEVICE_MAX_PARAMETER_SIZE);
  device->has_double = extensions.find("cl_khr_fp64") != std::string::npos &&
                       property<cl_device_fp_config>(id, CL_DEVICE_DOUBLE_FP_CONFIG) != 0;
  device->has_atomics64 = extensions.find("cl_khr_int64_base_atomics") != std::string::npos;
  device->rounds_division = (property<cl_device_fp_config>(id, CL_DEVICE_SINGLE_FP_CONFIG) &
                             CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
  device->shares_host_memory = property<cl_bool>(id, CL_DEVICE_HOST_UNIFIED_MEMORY) != 0;
  device->compute_units = static_cast<int>(property<cl_uint>(id, CL_DEVICE_MAX_COMPUTE_UNITS));
  device->max_group_size = property<std::size_t>(id, CL_DEVICE_MAX_WORK_GROUP_SIZE);
  device->local_bytes = property<cl_ulong>(id, CL_DEVICE_LOCAL_MEM_SIZE);
  device->global_bytes = property<cl_ulong>(id, CL_DEVICE_GLOBAL_MEM_SIZE);
  device->max_buffer_bytes = property<cl_ulong>(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  return device;
}

std::vector<Device*> discover() {
  if (is_forked_from_drivers()) throw Failure(drivers_are_lost);
  note_drivers_started();
  const KeptHandlers handlers;
  const DriverThreads marked;
  std::vector<std::unique_ptr<Device>> found;
  std::set<std::string> names;
  for (cl_platform_id platform : platforms()) {
    for (cl_device_id id : devices_of(platform)) {
      auto device = describe(platform, id);
      device->found_as = static_cast<int>(found.size());
      while (!names.insert(device->name).second) device->name += ".X";
      found.push_back(std::move(device));
    }
  }
  std::vector<Device*> devices;
  devices.reserve(found.size());
  for (auto& device : found) devices.push_back(device.release());
  std::sort(devices.begin(), devices.end(),
            [](const Device* a, const Device* b) { return a->name < b->name; });
  return devices;
}

[[noreturn]] void throw_missing(const std::string& wanted) {
  if (all_devices().empty()) throw Failure(wanted + ": this machine has no OpenCL device");
  std::string names;
  for (const Device* device : all_devices()) names += (names.empty() ? "'" : ", '") + device->name + "'";
  throw Failure(wanted + "; the devices are " + names);
}

Device& device_named(std::string_view part) {
  for (Device* device : all_devices())
    if (device->name.find(part) != std::string::npos) return *device;
  throw_missing("no device has '" + std::string(part) + "' in its name");
}

constexpr unsigned abilities = needs_double | needs_atomics64;

/// Higher is better. Loops should agree on a device where they can, so all abilities count in the end.
auto merit(const Device& device, unsigned needs) {
  return std::tuple(lacks(device, needs) == 0, !device.shares_host_memory, device.has_double,
                    device.has_atomics64);
}

Device* default_gpu(unsigned needs) {
  static const auto chosen = [] {
    std::array<Device*, abilities + 1> gpu_for{};
    for (unsigned some = 0; some <= abilities; ++some)
      if (const auto gpus = best_gpus(all_devices(), some); !gpus.empty())
        gpu_for[some] = gpus[read_ranks().local_rank % gpus.size()];
    return gpu_for;
  }();
  return chosen[needs & abilities];
}

Device& any_device(unsigned needs) {
  Device* gpu = default_gpu(needs);
  if (gpu != nullptr && lacks(*gpu, needs) == 0) return *gpu;
  if (all_devices().empty()) throw_missing("an OpenCL device is needed");
  const auto rank = [&](const Device* device) {
    return std::tuple(device->defect.empty(), lacks(*device, needs) == 0, device == gpu,
                      device->compute_units * device->max_group_size, -device->found_as);
  };
  return **std::max_element(all_devices().begin(), all_devices().end(),
                            [&](const Device* a, const Device* b) { return rank(a) < rank(b); });
}

}  // namespace

unsigned lacks(const Device& device, unsigned needs) {
  return needs & ((device.has_double ? 0U : needs_double) | (device.has_atomics64 ? 0U : needs_atomics64));
}

std::vector<Device*> best_gpus(std::vector<Device*> devices, unsigned needs) {
  std::erase_if(devices, [](const Device* device) { return !device->is_gpu || !device->defect.empty(); });
  if (devices.empty()) return {};
  std::sort(devices.begin(), devices.end(), [&](const Device* a, const Device* b) {
    return std::pair(merit(*b, needs), a->found_as) < std::pair(merit(*a, needs), b->found_as);
  });
  // Another platform may offer the same card again.
  std::erase_if(devices, [&, best = devices[0]](const Device* gpu) {
    return gpu->platform != best->platform || merit(*gpu, needs) != merit(*best, needs);
  });
  return devices;
}

const std::vector<Device*>& all_devices() {
  early_start().finish();
  static const auto& devices = *new std::vector<Device*>(discover());
  return devices;
}

Device* device_for_loop(const char* name, unsigned needs) {
  early_start().finish();
  if (name != nullptr) return &device_named(name);
  const auto setting = device_setting();
  if (setting == "host") return nullptr;
  if (setting == "auto") return default_gpu(needs);
  if (setting == "opencl") return &any_device(needs);
  if (setting != "gpu") return &device_named(setting);
  if (default_gpu(needs) == nullptr)
    throw_missing("GPUPP_DEVICE is 'gpu', but there is no GPU with OpenCL C 1.2");
  return default_gpu(needs);
}

Device& opencl_device(const char* name, unsigned needs) {
  Device* device = device_for_loop(name, needs);
  return device != nullptr ? *device : any_device(needs);
}

bool may_use_device(const Placement& placement) {
  if (!can_use_drivers()) return false;
  try {
    return check_setting() || (placement.use_device && device_for_loop(placement.device) != nullptr);
  } catch (const Failure&) {
    return true;
  }
}

}  // namespace gpupp::detail
