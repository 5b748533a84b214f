// Keeps what host threads print in the order of the items. They run the body as it is written, so the stream
// itself is diverted: each block of items prints into a string. That is right for one standard stream whose
// format stays as it is, as for progress lines and warnings. Any other loop that prints runs on one thread.
#ifndef GPUPP_RUNTIME_OUTPUT_HOST_OUTPUT_H
#define GPUPP_RUNTIME_OUTPUT_HOST_OUTPUT_H

#include <map>
#include <mutex>
#include <string>

#include "runtime/call.h"

namespace gpupp::detail {

class HostOutput {
 public:
  explicit HostOutput(const Procedure& procedure);
  HostOutput(const HostOutput&) = delete;
  HostOutput& operator=(const HostOutput&) = delete;
  ~HostOutput() { restore(); }

  [[nodiscard]] bool needs_order() const { return needs_order_; }

  /// Has the calling thread print into a string until the end of the scope.
  class Block {
   public:
    Block(HostOutput& output, Count first_item);
    Block(const Block&) = delete;
    Block& operator=(const Block&) = delete;
    ~Block();

   private:
    HostOutput& output_;
    Count first_item_;
    std::string text_;
  };

  /// Ends the diversion, and prints for the blocks that start no later than `last_item`.
  void print(Count last_item);

 private:
  void restore();

  bool needs_order_ = false;
  bool flushes_ = false;
  Stream stream_ = Stream::none;
  std::unique_lock<std::mutex> diversion_;
  std::mutex mutex_;
  std::map<Count, std::string> texts_;
};

}  // namespace gpupp::detail

#endif
