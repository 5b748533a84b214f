// Where kernels note the items that fail. Each queue has a buffer of words that are zero until an item fails.
// It is read along with the results, so a call that goes well waits for nothing more.
#ifndef GPUPP_RUNTIME_OPENCL_FAILURE_LOG_H
#define GPUPP_RUNTIME_OPENCL_FAILURE_LOG_H

#include <vector>

#include "runtime/call.h"
#include "runtime/opencl/handles.h"

namespace gpupp::detail {

class Session;

class FailureLog {
 public:
  /// The words for each 2^31 items: one for each site, and one for any other number. 0 if no item can fail.
  static int sites(const Procedure& procedure);
  static std::size_t bytes(const Call& call);

  explicit FailureLog(Session& session) : session_(session) {}

  /// The last argument of the call's kernels on that queue. Ask once a call.
  cl_mem buffer(const Call& call, int queue);
  /// Queues the reading, after the queue's last kernel.
  void fetch(const Call& call, int queue);
  /// Once the queues have finished. Throws a Failure for the lowest item that failed.
  void report(const Call& call, int queues);

 private:
  struct Page {
    Memory words;
    Memory pinned;
    cl_uint* copy = nullptr;  ///< In `pinned`: a driver may wait before it reads into ordinary memory.
    std::size_t bytes = 0;
    bool is_zero = false;
  };

  void grow(Page& page, std::size_t bytes, int queue);

  Session& session_;
  std::vector<Page> pages_;
};

}  // namespace gpupp::detail

#endif
