#ifndef GPUPP_RUNTIME_CLOCK_H
#define GPUPP_RUNTIME_CLOCK_H

#include <omp.h>

namespace gpupp::detail {

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const { return omp_get_wtime() - start_; }

 private:
  double start_ = omp_get_wtime();
};

}  // namespace gpupp::detail

#endif
