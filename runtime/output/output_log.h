// The device's buffer for what the items of one call print; runtime/kernels/output.cl fills it.
#ifndef GPUPP_RUNTIME_OUTPUT_OUTPUT_LOG_H
#define GPUPP_RUNTIME_OUTPUT_OUTPUT_LOG_H

#include <optional>
#include <string>

#include "runtime/failure.h"
#include "runtime/opencl/program.h"
#include "runtime/opencl/session.h"
#include "runtime/output/replay.h"

namespace gpupp::detail {

/// The log was too small. Nothing has been printed or changed, and a second run will find room.
class FullOutputLog : public Failure {
 public:
  FullOutputLog() : Failure("the loop printed more when it ran again; set GPUPP_OUTPUT_BYTES higher") {}
};

/// The macros that output.cl needs.
std::string output_definitions(const Procedure& procedure);

class OutputLog {
 public:
  /// `needed_words` is the most that an earlier call has asked for.
  OutputLog(Session& session, const Procedure& procedure, std::size_t& needed_words);

  void push(Kernel& kernel) const { kernel.push(buffer_); }
  /// Waits for the kernels. Nothing if the records did not fit; throws a Failure if they never can.
  std::optional<OutputRecords> read();

 private:
  Session& session_;
  std::size_t& needed_words_;
  std::size_t first_record_;
  std::size_t most_words_;
  cl_mem buffer_;
};

}  // namespace gpupp::detail

#endif
