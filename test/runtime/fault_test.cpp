// Every OpenCL call of the runtime fails in turn. Runs with SHIM_DEVICE=gpu, so that copies are staged.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "gpupp/resident.h"
#include "test/runtime/loop.h"
#include "test/runtime/shim.h"

namespace gpupp::detail {
namespace {

class Faults : public testing::Test {
 protected:
  /// Repeats `attempt` until none of its calls is left to fail; `after_failure` follows each failure.
  void fail_each_call(const std::function<void()>& attempt, const std::function<void()>& after_failure) {
    while (!HasFailure()) {
      std::string message;
      shim::arm();
      try {
        attempt();
      } catch (const error& failure) {
        message = failure.what();
      }
      const char* call = shim::disarm();
      EXPECT_EQ(shim::live_events(), 0) << message;
      if (call == nullptr) {
        EXPECT_EQ(message, "");
        return;
      }
      failed_calls_.insert(call);
      // A cached binary that does not load is built anew.
      const std::set<std::string> recoverable = {"clCreateProgramWithBinary", "clBuildProgram"};
      if (message.empty() && recoverable.contains(call)) continue;
      EXPECT_NE(message.find(std::string(call) + " failed with CL_OUT_OF_RESOURCES"), std::string::npos)
          << call << ": " << message;
      EXPECT_TRUE(message.starts_with("loop.cpp:9: ") || message.starts_with("gpupp::resident: ")) << message;
      after_failure();
    }
  }

  std::multiset<std::string> failed_calls_;
};

TEST_F(Faults, EachIsNamedLeaksNothingAndSparesTheNextCall) {
  constexpr int n = 70000;
  std::vector<int> own(n), scattered(n);
  long sum = 0;
  Loop& loop = Loop::make().index("i", n).array("own", own.data(), n, reads | writes, 0);
  loop.array("scattered", scattered.data(), n, writes).fold("sum", &sum, Fold::add);
  loop.body("if (i % 3) gpupp_mark(0); own[i] += i; scattered[69999 - i] = i; sum += i;",
            [&](Count i, void* const* folds) {
              own[i] += i;
              scattered[n - 1 - i] = i;
              *static_cast<long*>(folds[3]) += i;
            });
  const Setting balance("GPUPP_BALANCE", "on");
  const auto attempt = [&](Placement placement, bool is_resident) {
    std::fill(own.begin(), own.end(), 1);
    std::fill(scattered.begin(), scattered.end(), 0);
    sum = 0;
    {
      const resident keep(own.data(), is_resident ? n : 0);
      loop.run(n, placement);
    }
    EXPECT_EQ(std::tuple(own[5], own[n - 1], scattered[0], scattered[n - 2], sum),
              std::tuple(6, n, n - 1, 1, n * (n - 1L) / 2));
  };
  const auto split = [&] { attempt({.split = Split::fixed, .share = 0.6}, false); };
  const auto kept = [&] { attempt({}, true); };
  const auto plain = [&] {
    const Setting off("GPUPP_BALANCE", "off");
    attempt({}, false);
  };
  // From a cold start, nothing may succeed in between, or the calls that open the device would not recur.
  {
    const Setting no_cache("GPUPP_CACHE_DIR", "");
    fail_each_call(plain, [] {});
  }
  const auto settled_objects = [&] {
    split();
    kept();
    return shim::live_objects();
  };
  fail_each_call(split, plain);
  const long objects = settled_objects();
  fail_each_call(split, split);
  fail_each_call(kept, kept);
  EXPECT_LE(settled_objects(), objects);
  RecordProperty("failed_calls", static_cast<int>(failed_calls_.size()));
  for (const char* call : {"clGetPlatformIDs", "clCreateContext", "clCreateKernel", "clEnqueueMapBuffer",
                           "clEnqueueCopyBuffer", "clGetEventProfilingInfo"})
    EXPECT_TRUE(failed_calls_.contains(call)) << call;
}

// The last test, because it leaves no device.
TEST_F(Faults, AKernelThatDiesInSilenceIsReportedAndTheDeviceRefused) {
  int cell = 0;
  Loop& loop = Loop::make().index("i", 1).array("a", &cell, 1, writes);
  loop.body("a[i] = 1;", [&](Count, void* const*) { cell = 2; });
  shim::doom_next_kernel();
  for (const char* text : {"the command of clEnqueueNDRangeKernel failed with CL_OUT_OF_RESOURCES",
                           "a command failed on the device earlier"}) {
    EXPECT_THAT([&] { loop.run(1); }, testing::ThrowsMessage<error>(testing::HasSubstr(text)));
  }
  loop.run(1, {.use_device = false});
  EXPECT_EQ(cell, 2);
}

}  // namespace
}  // namespace gpupp::detail
