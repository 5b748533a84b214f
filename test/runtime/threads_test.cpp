// The runtime's own threads.
#include <gtest/gtest.h>
#include <omp.h>

#include <algorithm>
#include <csignal>
#include <stdexcept>

#include "runtime/opencl/copiers.h"
#include "runtime/start/errand.h"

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

using namespace std::chrono_literals;

bool is_blocked(int signal) {
  sigset_t mask;
  pthread_sigmask(SIG_BLOCK, nullptr, &mask);
  return sigismember(&mask, signal) == 1;
}

TEST(Errand, DoesNothingIfFinishedDuringItsDelay) {
  Errand errand;
  errand.start(24h, {[] { ADD_FAILURE(); }});
  errand.finish();
}

TEST(Errand, DoesNothingIfFinishedBeforeItsStart) {
  Errand errand;
  errand.finish();
  const auto owned = std::make_shared<int>();
  errand.start(24h, {[owned] {}});
  EXPECT_EQ(owned.use_count(), 1);
}

TEST(Errand, EndsAtAStepThatThrows) {
  Errand errand;
  std::atomic<bool> has_begun = false;
  const auto fail = [&] {
    has_begun = true;
    throw std::runtime_error("no device");
  };
  errand.start(0ms, {fail, [] { ADD_FAILURE(); }});
  while (!has_begun) std::this_thread::yield();
  errand.finish();
}

TEST(Errand, LeavesSignalsToTheProgramButGetsItsOwnFaults) {
  Errand errand;
  std::atomic<bool> has_begun = false;
  bool has_ended = false;
  errand.start(0ms, {[&] {
                 has_begun = true;
                 errand.finish();
                 EXPECT_TRUE(is_blocked(SIGTERM));
                 EXPECT_FALSE(is_blocked(SIGSEGV));
                 has_ended = true;
               }});
  EXPECT_FALSE(is_blocked(SIGTERM));
  while (!has_begun) std::this_thread::yield();
  errand.finish();
  EXPECT_TRUE(has_ended);
}

}  // namespace
}  // namespace gpupp::detail
