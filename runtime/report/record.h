// What the runtime collects for GPUPP_REPORT. Nothing is collected when no report is asked for.
#ifndef GPUPP_RUNTIME_REPORT_RECORD_H
#define GPUPP_RUNTIME_REPORT_RECORD_H

#include <optional>
#include <string>
#include <vector>

#include "runtime/call_record.h"

namespace gpupp::detail {

struct MarkRecord {
  std::string file;
  int line = 0;
  std::string text;
  double weight = 0;
};

struct ArrayRecord {
  std::string name;
  long long bytes_in = 0;
  long long bytes_out = 0;
  /// These are of the latest call. docs/report.md has the words.
  bool resident = false;
  const char* meetings = "proved";
  const char* bounds = "proved";
};

struct LoopRecord {
  std::string file;
  int line = 0;
  std::string device;  ///< Of the latest call that used one; else "host threads".
  int host_threads = 0;
  long long calls = 0;
  long long ordered_calls = 0;
  long long refilled_calls = 0;
  long long items = 0;
  double seconds = 0;
  Phases phases;
  long long bytes_in = 0;
  long long bytes_out = 0;
  double kernel_seconds_saved = 0;
  int kernels_built = 0;
  int kernels_from_cache = 0;
  long long balancing_bytes = 0;  ///< The most device memory that balancing held.
  std::vector<ArrayRecord> arrays;
  std::vector<MarkRecord> marks;
  std::optional<LaneSample> before;  ///< The latest sample in source order.
  std::optional<LaneSample> after;   ///< The latest sample in balanced order.
  CallRecord latest;
  std::vector<CallRecord> history;  ///< At most 512 calls, evenly thinned.
};

/// Called once at exit, with the rank already in `path`. Throws std::exception if it cannot write.
void write_report(const std::string& path, const std::vector<LoopRecord>& loops);

}  // namespace gpupp::detail

#endif
