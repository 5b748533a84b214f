#include "gpupp/devices.h"

#include "runtime/failure.h"
#include "runtime/opencl/device.h"
#include "runtime/process.h"

namespace gpupp {
namespace {

DeviceInfo info_of(const detail::Device& device) {
  return {device.name.c_str(),   device.is_gpu,      device.has_double,  device.compute_units,
          device.max_group_size, device.local_bytes, device.global_bytes};
}

template <class Query>
auto answer(const Query& query) {
  return detail::at_place([] { return "gpupp"; }, query);
}

}  // namespace

int device_count() {
  return answer([] { return static_cast<int>(detail::all_devices().size()); });
}

DeviceInfo device_at(int number) {
  return answer([&] {
    if (number < 0 || number >= device_count())
      throw detail::Failure("there is no device " + std::to_string(number));
    return info_of(*detail::all_devices()[number]);
  });
}

DeviceInfo find_device(const char* device) {
  return answer([&] { return info_of(detail::opencl_device(device)); });
}

const char* default_device_name() {
  return answer([] {
    const detail::Device* device =
        detail::is_forked_from_drivers() ? nullptr : detail::device_for_loop(nullptr);
    return device != nullptr ? device->name.c_str() : "host threads";
  });
}

double take_execution_time(const char* device) {
  return answer([&] { return detail::opencl_device(device).execution_seconds.exchange(0); });
}

double take_compile_time(const char* device) {
  return answer([&] { return detail::opencl_device(device).compile_seconds.exchange(0); });
}

}  // namespace gpupp
