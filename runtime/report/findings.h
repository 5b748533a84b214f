// What a loop's record means: where its time went, which lines diverge, and what to do about it.
#ifndef GPUPP_RUNTIME_REPORT_FINDINGS_H
#define GPUPP_RUNTIME_REPORT_FINDINGS_H

#include <optional>
#include <string>
#include <vector>

#include "runtime/report/record.h"

namespace gpupp::detail::report {

struct Slice {
  const char* key;  ///< The phase's name in JSON and CSS.
  const char* label;
  double seconds;
  /// Less than `seconds` for host threads that worked beside the device. These add up to the whole.
  double wall_seconds;
};

/// Every phase in the order of a call, start-up first, and then the rest of `seconds`.
std::vector<Slice> slices(const Phases& phases, double seconds);

struct DivergentLine {
  const MarkRecord* mark;  ///< The worst one on the line.
  double idle_share;       ///< Of all lane time in source order: lanes that waited for this line.
  double lane_use_before;
  std::optional<double> lane_use_after;
};

/// The lines that keep lanes waiting, worst first.
std::vector<DivergentLine> divergent_lines(const LoopRecord& loop);

/// The mean over the calls in the history.
std::optional<double> prediction_accuracy(const LoopRecord& loop);

struct Advice {
  const char* kind;
  std::string finding;
  std::string remedy;  ///< Code stands between backquotes.
};

/// Only what the record makes plain, so often nothing.
std::vector<Advice> advice(const LoopRecord& loop);

inline bool used_device(const LoopRecord& loop) { return loop.phases.kernel > 0; }
inline double running_seconds(const LoopRecord& loop) { return loop.seconds - loop.phases.build; }

/// "host", "plain", "ordered", "refilled" or "spread"; the last two also after "ordered and".
const char* way_of(const CallRecord& call);

}  // namespace gpupp::detail::report

#endif
