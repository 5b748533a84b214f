// The runtime's decisions, against simulated devices and clocks.
#include <gtest/gtest.h>

#include <cmath>
#include <csignal>
#include <filesystem>
#include <fstream>

#include "runtime/balance/policy.h"
#include "runtime/balance/refill_choice.h"
#include "runtime/balance/steadiness.h"
#include "runtime/opencl/kernel_cache.h"
#include "runtime/opencl/program.h"
#include "runtime/pacer.h"
#include "runtime/ranks.h"
#include "runtime/split/split_point.h"
#include "runtime/split/tuner.h"
#include "test/runtime/loop.h"

namespace gpupp::detail {
namespace {

/// Times in milliseconds.
struct Workload {
  double source_kernel;
  double ordered_kernel;
  double source_lane_use;
  int calls_to_learn;  ///< How much history a good prediction needs.
};

class Simulation {
 public:
  /// Gives one letter for each call: plain, traced or ordered.
  std::string run(const Workload& work, int calls) {
    std::string orders;
    for (int call = 0; call < calls; ++call) {
      if (policy_.starts_afresh()) depth_ = 0;
      const Order order = policy_.next(false);
      const bool is_sorted = order == Order::ordered && depth_ >= work.calls_to_learn;
      if (order != Order::plain) depth_ = std::min(depth_ + 1, 8);
      const double kernel =
          is_sorted ? work.ordered_kernel : work.source_kernel * (order == Order::plain ? 1 : 1.04);
      const double total =
          kernel + 0.2 + (order == Order::plain ? 0 : 0.06) + (order == Order::ordered ? stall : 0);
      const Survey survey{.depth = depth_,
                          .source_lockstep = work.source_kernel,
                          .source_lane_use = work.source_lane_use,
                          .lane_use = is_sorted ? 0.95 : work.source_lane_use,
                          .hindsight_lane_use = depth_ >= work.calls_to_learn ? 0.95 : work.source_lane_use};
      policy_.record({order, 1e6, total / 1e3, kernel / 1e3, calls_++ == 0, survey});
      orders += "pto"[static_cast<int>(order)];
      milliseconds += total;
    }
    return orders;
  }

  double milliseconds = 0;
  double stall = 0;  ///< What a busy host adds to an ordered call.

 private:
  Policy policy_;
  int depth_ = 0;
  int calls_ = 0;
};

constexpr Workload cells{6, 0.6, 0.1, 1};
constexpr Workload uniform{0.02, 0.02, 1, 1};
constexpr Workload periodic{6, 0.6, 0.1, 3};
constexpr Workload random_costs{6, 6, 0.1, 100};
constexpr Workload gather{1, 4, 0.5, 1};

TEST(Policy, SettlesByTheFourthCall) {
  EXPECT_EQ(Simulation().run(cells, 8), "tooooooo");
  EXPECT_EQ(Simulation().run(periodic, 8), "tooooooo");
  EXPECT_EQ(Simulation().run(uniform, 8), "tppppppp");
  EXPECT_EQ(Simulation().run(random_costs, 8), "tooppppp");
  EXPECT_EQ(Simulation().run(gather, 8), "tooppppp");
}

TEST(Policy, LookingAgainCostsLittle) {
  for (const Workload& work : {cells, uniform, periodic, random_costs, gather}) {
    Simulation simulation;
    const std::string orders = simulation.run(work, 10000);
    const double best = std::min(work.source_kernel, work.ordered_kernel + 0.06) + 0.2;
    EXPECT_LT(simulation.milliseconds / 10000, 1.02 * best);
    EXPECT_NE(orders.substr(10), std::string(9990, orders[10]));
  }
}

TEST(Policy, FollowsAWorkloadThatChanges) {
  Simulation simulation;
  simulation.run(uniform, 50);
  EXPECT_TRUE(simulation.run(cells, 20).ends_with("oooooooo"));
  EXPECT_TRUE(simulation.run(uniform, 20).ends_with("pppppppp"));
  EXPECT_TRUE(simulation.run({6, 0.6, 0.1, 5}, 30).ends_with("oooooooo"));
}

TEST(Policy, RecoversSoonFromABusyHost) {
  Simulation simulation;
  simulation.stall = 50;
  EXPECT_EQ(simulation.run(cells, 6), "tooppp");
  simulation.stall = 0;
  EXPECT_TRUE(simulation.run(cells, 20).ends_with("oooooooo"));
}

/// One letter for each call, which takes `plain` or `refilled` seconds.
std::string refill_choices(RefillChoice& choice, double gain, double plain, double refilled, int calls) {
  std::string ways;
  while (std::ssize(ways) < calls) {
    const bool is_refilled = choice.next(gain, true);
    choice.record(gain, is_refilled, is_refilled ? refilled : plain);
    ways += is_refilled ? 'r' : 'p';
  }
  return ways;
}

TEST(RefillChoice, NeverRefillsBusyLanes) {
  RefillChoice choice;
  EXPECT_EQ(refill_choices(choice, RefillChoice::expected_gain(0.9, 0.9, {50, 10, false, true}), 1, 2, 500),
            std::string(500, 'p'));
}

TEST(RefillChoice, TrustsTimesOverLaneUse) {
  RefillChoice loses;
  EXPECT_EQ(refill_choices(loses, 1.3, 1, 2, 14), "rrrrrrrrpppppp");
  RefillChoice wins;
  EXPECT_EQ(refill_choices(wins, 0.9, 2, 1, 14), "pppppppprrrrrr");
}

TEST(RefillChoice, TriesTheSlowerWaySeldom) {
  RefillChoice choice;
  const std::string ways = refill_choices(choice, 10, 6, 1, 10000);
  EXPECT_GT(std::ranges::count(ways, 'p'), 5);
  EXPECT_LT(std::ranges::count(ways, 'p'), 25);
}

TEST(RefillChoice, RecoversFromAStall) {
  RefillChoice choice;
  refill_choices(choice, 1.3, 2, 1, 12);
  EXPECT_EQ(refill_choices(choice, 1.3, 2, 1000, 4), "rrpp");
  EXPECT_TRUE(refill_choices(choice, 1.3, 2, 1, 300).ends_with("rrrrrrrr"));
}

TEST(Steadiness, SkipsQuietCallsUntilTheirTimeMoves) {
  Steadiness steadiness;
  std::string looks;
  for (int call = 0; call < 40; ++call) {
    const double seconds = call < 25 ? 1 : 2;
    const bool is_skipped = steadiness.may_skip() && steadiness.skips(seconds);
    if (!is_skipped) steadiness.observed(call != 0 && call != 25, seconds);
    looks += is_skipped ? '.' : 'o';
  }
  EXPECT_EQ(looks, "ooo...............o......ooooooooo......");
}

/// The mean time of calls 10 to 1000, where a split costs `merge` on top of the slower side.
double tuned_time(double device, double host, double merge) {
  Tuner tuner(0.5);
  double total = 0;
  for (int call = 1; call <= 1000; ++call) {
    const double share = tuner.share();
    const double seconds =
        std::max(share * device, (1 - share) * host) + (share > 0 && share < 1 ? merge : 0);
    tuner.record(
        {share, 1e6, seconds + (call == 1 ? 300 : 0), share * device, (1 - share) * host, call == 1});
    if (call >= 10) total += seconds;
  }
  return total / 991;
}

TEST(Tuner, FindsTheBestWayWithinTenCalls) {
  EXPECT_LT(tuned_time(1, 500, 0.1), 1.02);
  EXPECT_LT(tuned_time(500, 1, 0.1), 1.02);
  EXPECT_LT(tuned_time(10, 10, 0.1), 5.1 * 1.02);
  EXPECT_LT(tuned_time(10, 30, 0.1), 7.6 * 1.02);
  EXPECT_LT(tuned_time(1, 2, 5), 1.02);
  EXPECT_LT(tuned_time(2, 1, 5), 1.02);
}

TEST(SplitPoint, FollowsThePivotAndSurvivesNonsense) {
  std::vector<float> costs(1000, 1);
  const Parameter parameter{"cost", Role::global, {Scalar::f32, sizeof(float)}, reads | pivot};
  const Argument argument{costs.data(), 1000};
  Procedure procedure;
  procedure.parameters = {&parameter, 1};
  Launch launch;
  launch.items = 1000;
  launch.arguments = &argument;
  const Call call{procedure, launch};
  std::fill_n(costs.begin(), 100, 9);
  EXPECT_EQ(split_point(call, 0.5), 100);
  std::fill_n(costs.begin(), 500, NAN);
  costs[0] = -1e9;
  EXPECT_EQ(split_point(call, 0.5), 750);
  costs[1] = INFINITY;
  EXPECT_EQ(split_point(call, 0.3), 300);
}

TEST(KernelCache, ADamagedOrForeignFileIsAMiss) {
  const std::string folder = testing::TempDir() + "gpupp_cache_" + std::to_string(getpid());
  store_binary(folder, "key", "binary");
  EXPECT_EQ(load_binary(folder, "key"), "binary");
  EXPECT_EQ(load_binary(folder, "other key"), std::nullopt);
  const auto file = std::filesystem::directory_iterator(folder)->path();
  const auto size = std::filesystem::file_size(file);
  for (std::size_t at = 0; at < size; ++at) {
    store_binary(folder, "key", "binary");
    std::fstream(file, std::ios::in | std::ios::out).seekp(at).put('?');
    EXPECT_EQ(load_binary(folder, "key"), std::nullopt) << at;
    store_binary(folder, "key", "binary");
    std::filesystem::resize_file(file, at);
    EXPECT_EQ(load_binary(folder, "key"), std::nullopt) << at;
  }
  EXPECT_EQ(std::filesystem::remove_all(folder), 2);
}

TEST(BuildLog, GetsTheUsersPlaces) {
  EXPECT_EQ(with_user_places("<kernel>:5:3: error: no\n  b\n<kernel>:1:1: note\n",
                             "x\n#line 70 \"my file.cpp\"\na\n\nb\n"),
            "my file.cpp:72:3: error: no\n  b\n<kernel>:1:1: note\n");
}

TEST(Ranks, EachWritesItsOwnReport) {
  const Setting rank("PMI_RANK", "5"), ranks("PMI_SIZE", "8"), local("MPI_LOCALRANKID", "1"),
      locals("MPI_LOCALNRANKS", "4");
  EXPECT_EQ(read_ranks().local_rank, 1);
  EXPECT_EQ(read_ranks().local_ranks, 4);
  EXPECT_EQ(path_for_rank("out.d/report.html", read_ranks()), "out.d/report.rank5.html");
  EXPECT_EQ(path_for_rank("report.json", {}), "report.json");
}

TEST(Ranks, SlurmListsTheRanksOfEachNode) {
  const Setting local("SLURM_LOCALID", "0"), list("SLURM_STEP_TASKS_PER_NODE", "16(x2),3,7(x12)");
  for (const auto& [node, ranks] : {std::pair("0", 16), {"1", 16}, {"2", 3}, {"3", 7}, {"14", 7}}) {
    const Setting id("SLURM_NODEID", node);
    EXPECT_EQ(read_ranks().local_ranks, ranks) << node;
  }
}

TEST(Ranks, TheLauncherIsFoundPastWrapperScripts) {
  FILE* wrapper = popen(R"(exec env SOME_RANK=1 sh -c 'sh -c "echo \$\$; exec sleep 60"; true')", "r");
  pid_t rank = 0;
  ASSERT_EQ(fscanf(wrapper, "%d", &rank), 1);
  EXPECT_EQ(launcher_above(rank, "SOME_RANK"), getpid());
  EXPECT_NE(launcher_above(rank, "RANK"), getpid());
  kill(rank, SIGTERM);
  pclose(wrapper);
}

TEST(DeviceChoice, AGpuThatCanRunTheLoopAndHasItsOwnMemory) {
  std::array<Device, 5> devices;
  auto& [old, integrated, card, twin, cpu] = devices;
  for (Device& device : devices) {
    device.found_as = static_cast<int>(&device - devices.data());
    device.is_gpu = &device != &cpu;
  }
  old.defect = "it has OpenCL C 1.1";
  old.has_double = cpu.has_double = integrated.has_double = integrated.shares_host_memory = true;
  const std::vector all = {&twin, &cpu, &old, &integrated, &card};
  EXPECT_EQ(best_gpus(all, 0), (std::vector{&card, &twin}));
  EXPECT_EQ(best_gpus(all, needs_double), std::vector{&integrated});
  twin.has_double = true;
  EXPECT_EQ(best_gpus(all, 0), std::vector{&twin});
  EXPECT_EQ(best_gpus(all, needs_double), std::vector{&twin});
  EXPECT_TRUE(best_gpus({&old, &cpu}, 0).empty());
}

TEST(Pacer, NoSliceComesNearAWatchdogAndCheapItemsNeedFew) {
  constexpr Count fill = 50000;
  constexpr Count items = 20000000;
  for (const double seconds_a_fill : {1e-5, 0.02, 0.5}) {
    Pacer pacer;
    int slices = 0;
    for (int call = 0; call < 2; ++call, pacer.note_call()) {
      EXPECT_EQ(pacer.is_probing(), call == 0);
      slices = 0;
      for (Count left = items; left > 0; ++slices) {
        const Count slice = std::min(pacer.slice(fill), left);
        const double seconds = seconds_a_fill * static_cast<double>(std::max(slice, fill)) / fill;
        EXPECT_LE(seconds, std::max(0.21, seconds_a_fill));
        pacer.note_slice(slice, fill, seconds);
        left -= slice;
      }
    }
    EXPECT_LE(slices, std::max(7.0, std::min(400.0, 2050 * seconds_a_fill)));
  }
}

}  // namespace
}  // namespace gpupp::detail
