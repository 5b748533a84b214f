// What the runtime remembers of a procedure between calls. Never destroyed, like the devices.
#ifndef GPUPP_RUNTIME_STATE_H
#define GPUPP_RUNTIME_STATE_H

#include <atomic>
#include <map>
#include <mutex>

#include "runtime/balance/balanced_call.h"
#include "runtime/kernel/kernels.h"
#include "runtime/pacer.h"
#include "runtime/split/tuner.h"

namespace gpupp::detail {

/// Guarded by the device's mutex.
struct DeviceState {
  KernelSet kernels;
  BalanceState balance;
  Pacer pacer;
  bool has_repeated_stores = false;  ///< See kernel/watch.h.
  std::size_t output_words = 0;      ///< See output/output_log.h.
  long long calls = 0;
  /// From the latest plain call that was waited for.
  double seconds_an_item = 0;
  long long timed_call = 0;
  long long_waits_then = 0;
};

struct ProcedureState {
  std::mutex mutex;  ///< Guards the maps and the tuners.
  std::map<const Device*, DeviceState> devices;
  std::map<const Device*, Tuner> tuners;
  std::atomic<double> host_seconds_an_item = 0;

  DeviceState& on(const Device& device) {
    const std::lock_guard lock(mutex);
    return devices[&device];
  }
};

}  // namespace gpupp::detail

#endif
