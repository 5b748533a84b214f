#ifndef GPUPP_BENCH_CHECKER_H
#define GPUPP_BENCH_CHECKER_H

#include <map>

#include "bench/workloads/workload.h"

namespace bench {

/// Compares every element of an answer with a reference, and a spread sample of it with the serial twin,
/// which would take minutes over all.
class Checker {
 public:
  using Reference = std::function<Arrays(int step)>;
  Checker(const Workload& workload, Reference reference);

  /// Throws unless the first `count` outputs are right for this step.
  void verify(const Arrays& arrays, int step, int count);

 private:
  struct Expected {
    Arrays reference;
    Arrays twin;
    std::vector<int> sample;
  };

  const Expected& expected(const Arrays& arrays, int step);

  const Workload& workload_;
  Reference reference_;
  std::map<int, Expected> expected_;
};

}  // namespace bench

#endif
