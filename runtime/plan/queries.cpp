// The plan language's questions about devices. Only a launch ends a program that has none.
#include <algorithm>
#include <atomic>
#include <limits>

#include "gpupp/devices.h"
#include "gpupp/plan_runtime.h"
#include "runtime/plan/failure.h"

namespace gpupp::plan {
namespace {

std::atomic<int> max_group_threads{128};

DeviceInfo device_or_zeros(const char* device) {
  try {
    return find_device(device);
  } catch (const error& failure) {
    print_error(failure.what());
    return {};
  }
}

/// Nothing has run on a device that is not there.
double time_or_zero(double (*take)(const char*), const char* device) {
  try {
    return take(device);
  } catch (const error&) {
    return 0;
  }
}

}  // namespace

double last_execution_time(const char* device) { return time_or_zero(take_execution_time, device); }
double last_compile_time(const char* device) { return time_or_zero(take_compile_time, device); }

const char* get_device_id(int number) {
  try {
    return number >= 0 && number < device_count() ? device_at(number).name : nullptr;
  } catch (const error& failure) {
    fail(failure.what());
  }
}

int vector_max_units(const char* device) { return device_or_zeros(device).compute_units; }

int vector_max_size(const char* device) {
  const DeviceInfo info = device_or_zeros(device);
  return static_cast<int>(
      std::min<std::size_t>(info.max_group_size * info.compute_units, std::numeric_limits<int>::max()));
}

unsigned long local_memory_size(const char* device) { return device_or_zeros(device).local_bytes; }

void set_max_group_threads(int count) { max_group_threads = count; }
int get_max_group_threads() { return max_group_threads; }

}  // namespace gpupp::plan
