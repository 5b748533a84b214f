// The machine's OpenCL devices, and the choice among them.
#ifndef GPUPP_RUNTIME_OPENCL_DEVICE_H
#define GPUPP_RUNTIME_OPENCL_DEVICE_H

#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "runtime/opencl/handles.h"

namespace gpupp::detail {

class Session;
struct Placement;

/// Devices are never destroyed, so that a loop in a static destructor still finds them.
struct Device {
  cl_platform_id platform = nullptr;
  cl_device_id id = nullptr;
  int found_as = 0;  ///< Its place in the order of platforms.
  std::string name;
  std::string identity;  ///< All that a built kernel depends on: model, version and driver.
  bool is_gpu = false;
  std::string defect;  ///< Why it can run no kernel at all; empty if it can.
  bool has_double = false;
  bool has_atomics64 = false;
  bool rounds_division = false;
  bool shares_host_memory = false;
  bool has_tensor_cores = false;  ///< NVIDIA's, from Volta on.
  bool has_host_buffers = false;  ///< A kernel can write into the host's memory.
  bool has_watchdog = false;      ///< The system may end a kernel that runs for seconds.
  bool fails_at_finish = false;   ///< clFinish is known to report a command that failed.
  int compute_units = 1;
  std::size_t max_argument_bytes = 1024;  ///< Of one kernel, in all.
  std::size_t max_group_size = 1;
  cl_ulong local_bytes = 0;
  cl_ulong global_bytes = 0;
  cl_ulong max_buffer_bytes = 0;

  std::atomic<double> execution_seconds = 0;
  std::atomic<double> compile_seconds = 0;

  std::mutex mutex;            ///< Held for a whole launch.
  Session* session = nullptr;  ///< Opened by the first OpenDevice.
};

/// So many work-items keep all of a GPU busy.
inline long long items_that_fill(const Device& device) { return 1024LL * device.compute_units; }

/// Those of the detail::Needs bits `needs` that the device cannot meet.
unsigned lacks(const Device& device, unsigned needs);

/// The GPUs that suit such needs best, for the ranks on a node to take in turn. Empty if there is no GPU that
/// can run a kernel.
std::vector<Device*> best_gpus(std::vector<Device*> devices, unsigned needs);

/// Ordered by name.
const std::vector<Device*>& all_devices();

/// The device of a gpu loop, or null for host threads. `name` is part of a name, or null for the default.
Device* device_for_loop(const char* name, unsigned needs = 0);

/// The same where host threads will not do.
Device& opencl_device(const char* name, unsigned needs = 0);

/// Whether a call needs its data in a device's form. A device that cannot be opened is for the launch to
/// report.
bool may_use_device(const Placement& placement);

}  // namespace gpupp::detail

#endif
