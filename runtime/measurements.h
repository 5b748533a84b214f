#ifndef GPUPP_RUNTIME_MEASUREMENTS_H
#define GPUPP_RUNTIME_MEASUREMENTS_H

#include <optional>
#include <vector>

#include "runtime/call_record.h"
#include "runtime/data/copies.h"
#include "runtime/kernel/check.h"

namespace gpupp::detail {

/// One call's measurements. The phases that need the device's clock are filled only if somebody wants them.
struct Measurements {
  CallRecord call;
  const Device* device = nullptr;
  std::vector<Traffic> traffic;
  std::vector<Checks::Array> checks;  ///< For each parameter, or none.
  BuildCounts builds;
  long long balancing_bytes = 0;
  std::optional<LaneSample> sample;
  double device_seconds = 0;  ///< In a split: how long the device worked beside the host threads.
  bool is_cold = false;
};

/// Gets each finished call while is_reporting(). This is all that the core knows of the report, which defines
/// it.
void record_call(const Call& call, Measurements measurements);

}  // namespace gpupp::detail

#endif
