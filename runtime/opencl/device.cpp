#include "runtime/opencl/device.h"

#include <CL/cl_ext.h>

#include <algorithm>
#include <set>

#include "runtime/failure.h"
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
  device->has_tensor_cores = extensions.find("cl_nv_device_attribute_query") != std::string::npos &&
                             property<cl_uint>(id, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) >= 7;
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

/// The ranks on a node take the GPUs of the first platform that has any, in turn.
Device* choose_gpu() {
  std::vector<Device*> gpus;
  std::copy_if(all_devices().begin(), all_devices().end(), std::back_inserter(gpus),
               [](const Device* device) { return device->is_gpu; });
  if (gpus.empty()) return nullptr;
  std::sort(gpus.begin(), gpus.end(),
            [](const Device* a, const Device* b) { return a->found_as < b->found_as; });
  std::erase_if(gpus, [first = gpus[0]->platform](const Device* gpu) { return gpu->platform != first; });
  return gpus[read_ranks().local_rank % gpus.size()];
}

Device* default_gpu() {
  static Device* const gpu = choose_gpu();
  return gpu;
}

Device& any_device() {
  if (Device* gpu = default_gpu()) return *gpu;
  if (all_devices().empty()) throw_missing("an OpenCL device is needed");
  const auto rank = [](const Device* device) {
    return std::pair(device->compute_units * device->max_group_size, -device->found_as);
  };
  return **std::max_element(all_devices().begin(), all_devices().end(),
                            [&](const Device* a, const Device* b) { return rank(a) < rank(b); });
}

}  // namespace

const std::vector<Device*>& all_devices() {
  static const auto& devices = *new std::vector<Device*>(discover());
  return devices;
}

Device* device_for_loop(const char* name) {
  if (name != nullptr) return &device_named(name);
  const auto setting = device_setting();
  if (setting == "host") return nullptr;
  if (setting == "auto") return default_gpu();
  if (setting == "opencl") return &any_device();
  if (setting != "gpu") return &device_named(setting);
  if (default_gpu() == nullptr) throw_missing("GPUPP_DEVICE is 'gpu', but there is no GPU");
  return default_gpu();
}

Device& opencl_device(const char* name) {
  Device* device = device_for_loop(name);
  return device != nullptr ? *device : any_device();
}

}  // namespace gpupp::detail
