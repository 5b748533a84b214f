// Adds up calls for GPUPP_REPORT, and has the report written at exit.
#ifndef GPUPP_RUNTIME_REPORT_RECORDER_H
#define GPUPP_RUNTIME_REPORT_RECORDER_H

#include "runtime/measurements.h"

namespace gpupp::detail {

void record_call(const Call& call, Measurements measurements);

}  // namespace gpupp::detail

#endif
