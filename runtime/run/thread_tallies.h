// Host threads add to copies of their own of the tallies, which are added to the arrays at the end.
#ifndef GPUPP_RUNTIME_RUN_THREAD_TALLIES_H
#define GPUPP_RUNTIME_RUN_THREAD_TALLIES_H

#include <memory>
#include <vector>

#include "runtime/kernel/check.h"

namespace gpupp::detail {

class ThreadTallies {
 public:
  ThreadTallies(const Call& call, const std::vector<Region>& regions, const Checks& checks);

  /// Whether items may meet even so: one host thread must then run them in order, or else the device alone.
  [[nodiscard]] bool needs_order() const { return needs_order_; }

  void start(int threads);
  /// Points a thread's entries at its copies (see HostItems), which start out clear.
  void open(int thread, std::vector<void*>& entries);
  void commit();

 private:
  struct Tally {
    int parameter = 0;
    Bytes bytes;
    std::size_t place = 0;  ///< Within a thread's memory.
  };

  [[nodiscard]] std::byte* copy_of(const Tally& tally, int thread) const;

  const Call& call_;
  bool needs_order_;
  std::vector<Tally> tallies_;
  std::size_t bytes_a_thread_ = 0;
  std::unique_ptr<std::byte[]> memory_;
  std::vector<char> is_open_;  ///< For each thread; OpenMP may give fewer than were asked for.
};

}  // namespace gpupp::detail

#endif
