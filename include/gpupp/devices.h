// The OpenCL devices of all platforms, ordered by name. `device` is part of a name, or null for the device
// that an exact launch would use. A query for a device that is not there throws gpupp::error.
#ifndef GPUPP_DEVICES_H
#define GPUPP_DEVICES_H

#include <cstddef>

namespace gpupp {

struct DeviceInfo {
  const char* name;  ///< Unique, and valid for the whole run.
  bool is_gpu;
  bool has_double;
  int compute_units;
  std::size_t max_group_size;
  unsigned long long local_bytes;
  unsigned long long global_bytes;
};

int device_count();
DeviceInfo device_at(int number);
DeviceInfo find_device(const char* device);

/// Where a gpu loop with a NULL device runs: a device's name, or "host threads".
const char* default_device_name();

/// Seconds that the device's latest exact kernel ran, or that its latest build took. Reading resets it.
double take_execution_time(const char* device);
double take_compile_time(const char* device);

}  // namespace gpupp

#endif
