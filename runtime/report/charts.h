// The report's pictures, as inline SVG. style.h gives the classes their colours.
#ifndef GPUPP_RUNTIME_REPORT_CHARTS_H
#define GPUPP_RUNTIME_REPORT_CHARTS_H

#include <optional>
#include <vector>

#include "runtime/report/markup.h"
#include "runtime/report/record.h"

namespace gpupp::detail::report {

/// A column for each call, stacked by phase, without start-up.
Markup time_chart(const std::vector<CallRecord>& calls);

struct Series {
  const char* css_class;
  std::optional<double> (*share)(const CallRecord&);
};

/// Shares from 0 to 1 over the calls.
Markup share_chart(const std::vector<CallRecord>& calls, const char* label,
                   const std::vector<Series>& series);

/// The sampled groups one after the other in time, a row for each lane. A sample whose lane use is
/// `worst_lane_use` fills the width, so that pictures with the same work have one time scale.
Markup lane_picture(const LaneSample& sample, double worst_lane_use);

}  // namespace gpupp::detail::report

#endif
