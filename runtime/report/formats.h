// The two forms of the report; docs/report.md describes both.
#ifndef GPUPP_RUNTIME_REPORT_FORMATS_H
#define GPUPP_RUNTIME_REPORT_FORMATS_H

#include <string>
#include <vector>

#include "runtime/report/record.h"

namespace gpupp::detail::report {

std::string json_report(const std::vector<LoopRecord>& loops);
std::string html_report(const std::vector<LoopRecord>& loops);

}  // namespace gpupp::detail::report

#endif
