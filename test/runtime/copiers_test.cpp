#include "runtime/opencl/copiers.h"

#include <gtest/gtest.h>
#include <omp.h>

#include <algorithm>

namespace gpupp::detail {
namespace {

TEST(Copiers, EachByteIsDoneOnceBeforeTheCallReturns) {
  omp_set_num_threads(6);
  Copiers copiers;
  for (std::size_t bytes = 0; bytes < 3000000; bytes += 9973) {
    std::vector<std::pair<std::size_t, std::size_t>> done;
    std::mutex mutex;
    copiers.share(bytes, [&](std::size_t offset, std::size_t size) {
      std::this_thread::yield();
      const std::lock_guard lock(mutex);
      done.emplace_back(offset, size);
    });
    std::sort(done.begin(), done.end());
    std::size_t covered = 0;
    for (const auto& [offset, size] : done) {
      ASSERT_EQ(offset, covered);
      covered += size;
    }
    ASSERT_EQ(covered, bytes);
  }
}

}  // namespace
}  // namespace gpupp::detail
