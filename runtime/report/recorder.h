// Adds up calls for GPUPP_REPORT, and has the report written at exit.
#ifndef GPUPP_RUNTIME_REPORT_RECORDER_H
#define GPUPP_RUNTIME_REPORT_RECORDER_H

#include <optional>
#include <vector>

#include "runtime/data/copies.h"
#include "runtime/report/record.h"

namespace gpupp::detail {

/// One call's measurements. The phases that need the device's clock are filled only if somebody wants them.
struct Measurements {
  CallRecord call;
  const Device* device = nullptr;
  std::vector<Traffic> traffic;
  BuildCounts builds;
  long long balancing_bytes = 0;
  std::optional<LaneSample> sample;
  double device_seconds = 0;  ///< In a split: how long the device worked beside the host threads.
  bool is_cold = false;
};

bool is_reporting();

void record_call(const Call& call, Measurements measurements);

}  // namespace gpupp::detail

#endif
