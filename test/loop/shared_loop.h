// A loop in a header that two translation units include.
#ifndef GPUPP_TEST_LOOP_SHARED_LOOP_H
#define GPUPP_TEST_LOOP_SHARED_LOOP_H

#include <vector>

#include "gpu_parallelize.h"

namespace shared {

template <class T, int Power>
class Powers {
 public:
  explicit Powers(T scale) : scale_{scale} {}

  T apply(std::vector<T>& values) const {
    T sum = 0;
    vectorized(NULL, 64) gpu<T scale_, _global std::vector<T> values, reduction(+) T sum>
    for (auto& value : values) {
      T result = scale_;
      for (int k = 0; k < Power; k++) result *= value;
      value = result;
      sum += result;
    }
    return sum;
  }

 private:
  T scale_;
};

}  // namespace shared

#endif
