// The runtime on the default OpenCL device and on host threads.
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <deque>
#include <map>
#include <numeric>

#include "gpupp/resident.h"
#include "test/runtime/loop.h"

namespace gpupp::detail {
namespace {

struct Way {
  const char* device;
  const char* balance;
  Split split = Split::none;
};

constexpr Way ways[] = {{"host", "off"},
                        {"opencl", "off"},
                        {"opencl", "on"},
                        {"opencl", "auto"},
                        {"opencl", "on", Split::fixed},
                        {"opencl", "auto", Split::tuned}};

/// Calls `check` a few times in each way that a loop can run.
void in_every_way(const std::function<void(Placement)>& check, int calls = 3) {
  for (const Way& way : ways) {
    const Setting device("GPUPP_DEVICE", way.device);
    const Setting balance("GPUPP_BALANCE", way.balance);
    SCOPED_TRACE(std::string(way.device) + ", balance " + way.balance + ", split " +
                 std::to_string(static_cast<int>(way.split)));
    for (int call = 0; call < calls; ++call) check({nullptr, true, way.split, 0.4});
  }
}

template <class T>
T& accumulator(void* const* folds, int number) {
  return *static_cast<T*>(folds[number]);
}

int steps_of(Count item) { return item * 2654435761U % 100 < 5 ? 300 + item % 50 : 1 + item % 7; }

TEST(Launch, EachItemRunsOnceWhateverTheCount) {
  std::vector<int> runs(70001);
  Loop& loop = Loop::make().index("i", 0).array("runs", runs.data(), runs.size(), reads | writes, 0);
  loop.body("for (int k = 0; k < i * 7 % 23; ++k) gpupp_mark(0); runs[i] += 1;",
            [&](Count i, auto) { ++runs[i]; });
  for (const int items : {1, 4999, 5003, 4500, 70001, 0, 33}) {
    loop.arguments[0].count = items;
    in_every_way([&](Placement placement) {
      std::fill(runs.begin(), runs.end(), 0);
      loop.run(items, placement);
      std::vector<int> expected(runs.size());
      std::fill_n(expected.begin(), items, 1);
      ASSERT_EQ(runs, expected) << items << " items";
    });
  }
}

TEST(Launch, ItemNumbersHave64Bits) {
  constexpr Count items = (Count{1} << 31) + 3;
  std::vector<long> last(4);
  Loop& loop = Loop::make().index<long>("i", items, 0, 2).array("last", last.data(), 4, writes);
  loop.body("if (i >= 4294967294L) last[(i - 4294967294L) / 2] = i;", {});
  const Setting device("GPUPP_DEVICE", "opencl");
  loop.run(items);
  EXPECT_EQ(last, (std::vector{4294967294, 4294967296, 4294967298, 4294967300}));
}

TEST(Launch, RowsThatNoIndexPicksAreKept) {
  std::vector<short> out(40);
  Loop& loop = Loop::make().index("i", 10, 30, -3).array("out", out.data(), 40, writes | overwrites, 0);
  loop.body("out[i] = i;", [&](Count item, auto) { out[30 - 3 * item] = 30 - 3 * item; });
  in_every_way([&](Placement placement) {
    std::fill(out.begin(), out.end(), -1);
    loop.run(10, placement);
    for (int at = 0; at < 40; ++at) ASSERT_EQ(out[at], at > 0 && at <= 30 && at % 3 == 0 ? at : -1) << at;
  });
}

TEST(Launch, ASplitLosesNoByteOfOverlappingParameters) {
  constexpr int n = 300007;
  std::vector<unsigned char> bytes(2 * n + 1);
  unsigned char* low = bytes.data();
  unsigned char* high = low + 1;
  Loop& loop = Loop::make()
                   .index("i", n)
                   .array("low", low, 2 * n, reads | writes)
                   .array("high", high, 2 * n, reads | writes);
  loop.body("int at = i * 37L % 300007 * 2; high[at] += i; low[at] = low[at + 1] + 1;", [&](Count i, auto) {
    const Count at = i * 37 % n * 2;
    high[at] += i;
    low[at] = low[at + 1] + 1;
  });
  std::vector<unsigned char> expected(bytes.size(), 9);
  for (Count i = 0; i < n; ++i) expected[i * 37 % n * 2] = (expected[i * 37 % n * 2 + 1] += i) + 1;
  in_every_way(
      [&](Placement placement) {
        std::fill(bytes.begin(), bytes.end(), 9);
        loop.run(n, placement);
        ASSERT_TRUE(bytes == expected);
      },
      2);
}

TEST(Launch, LargeCopiesArriveWhole) {
  constexpr int n = 3000017;
  std::vector<long> in(n);
  std::vector<int> out(2 * n);
  std::iota(in.begin(), in.end(), 5);
  int table[3] = {7, 8, 9};
  Loop& loop = Loop::make().index("i", n).value("x", in.data(), sizeof(long)).array("table", table, 3, reads);
  loop.local("out", out.data(), 2, writes | overwrites)
      .body("out[0] = x; out[1] = table[i % 3];", [&](Count i, auto) {
        out[2 * i] = in[i];
        out[2 * i + 1] = table[i % 3];
      });
  const Setting device("GPUPP_DEVICE", "opencl");
  for (const char* setting : {"off", "on", "on"}) {
    const Setting balance("GPUPP_BALANCE", setting);
    std::fill(out.begin(), out.end(), -1);
    loop.run(n);
    int wrong = 0;
    for (int i = 0; i < n; ++i) wrong += out[2 * i] != i + 5 || out[2 * i + 1] != 7 + i % 3 ? 1 : 0;
    EXPECT_EQ(wrong, 0) << setting;
  }
}

struct Record {
  bool flag;
  double weight;
  short tag;
};
constexpr const char* record_declaration = "typedef struct { bool flag; double weight; short tag; } Record;";

TEST(Launch, NestsStructsAndFoldsGiveTheSerialAnswer) {
  Record given{true, 0.5, 7};
  double sum = 0;
  int least = 0;
  int most = 0;
  Record first{};
  long last = 0;
  bool all = true;
  unsigned char mixed = 0;
  Loop& loop = Loop::make().index("i", 37, 3, 2).index<long>("j", 1).index("k", 1001).value("given", &given);
  loop.fold("sum", &sum, Fold::add).fold("least", &least, Fold::min).fold("first", &first, Fold::at_first, 5);
  loop.fold("most", &most, Fold::max)
      .fold("last", &last, Fold::at_last, 7)
      .fold("every", &all, Fold::all)
      .fold("mixed", &mixed, Fold::bit_xor);
  const auto item = [&](Count at, void* const* folds) {
    const int i = 3 + at / 1001 * 2;
    const int k = at % 1001;
    const int v = (i * k + 5) % 97;
    accumulator<double>(folds, 4) += given.weight * v;
    if (v < accumulator<int>(folds, 5))
      accumulator<int>(folds, 5) = v, accumulator<Record>(folds, 6) = {true, 1.0 * i, static_cast<short>(k)};
    if (v >= accumulator<int>(folds, 7)) accumulator<int>(folds, 7) = v, accumulator<long>(folds, 8) = at;
    accumulator<bool>(folds, 9) &= v != 50;
    accumulator<unsigned char>(folds, 10) ^= v;
  };
  loop.body(R"(int v = (i * k + j + 5) % 97; for (int n = 0; n < v; ++n) gpupp_mark(1);
               sum += given.flag * given.weight * v; every = every && v != 50; mixed ^= v;
               if (v < least) { least = v; first = (Record){true, i, k}; }
               if (v >= most) { most = v; last = (i - 3) / 2 * 1001 + k; })",
            item, record_declaration);
  const auto reset = [&] {
    std::tie(sum, least, most, first, last, all, mixed) = std::tuple(2.0, 50, 0, Record{}, -1L, true, 3);
  };
  const auto results = [&] {
    return std::tuple(sum, least, most, first.weight, first.tag, last, all, mixed);
  };
  reset();
  void* const variables[] = {nullptr, nullptr, nullptr, nullptr, &sum,  &least,
                             &first,  &most,   &last,   &all,    &mixed};
  for (Count at = 0; at < 37 * 1001; ++at) item(at, variables);
  const auto expected = results();
  in_every_way([&](Placement placement) {
    reset();
    loop.run(37 * 1001, placement);
    EXPECT_EQ(results(), expected);
  });
}

TEST(Launch, ATieThatCannotBeToldIsAnError) {
  unsigned most = 0;
  char tag = 'b';
  Loop& loop = Loop::make().index("i", 2).fold("most", &most, Fold::max).fold("tag", &tag, Fold::at_last, 1);
  loop.body("",
            [](Count i, void* const* folds) { accumulator<char>(folds, 2) = static_cast<char>('a' + i); });
  EXPECT_FAILURE(loop.run(2, {.use_device = false}), "every candidate for 'most' is its type's worst value");
}

TEST(Launch, AFloatSumHasTheSameBitsInAnyOrder) {
  constexpr int n = 123457;
  float sum = 0;
  Loop& loop = Loop::make().index("i", n).fold("sum", &sum, Fold::add);
  loop.body(
      "for (int k = 0; k < i * 31 % 57; ++k) gpupp_mark(0); sum += as_float(0x30000000 + i * 2654435761u % "
      "0x10000000);",
      {});
  const Setting device("GPUPP_DEVICE", "opencl");
  std::vector<float> level(n);
  for (unsigned i = 0; i < n; ++i) level[i] = std::bit_cast<float>(0x30000000 + i * 2654435761U % 0x10000000);
  for (int span = 1; span < n; span *= 2)
    for (int at = 0; at + span < n; at += 2 * span) level[at] += level[at + span];
  for (const char* setting : {"off", "on", "on", "on"}) {
    const Setting balance("GPUPP_BALANCE", setting);
    sum = 0;
    loop.run(n);
    EXPECT_EQ(sum, level[0]) << setting;
  }
}

/// Runs a loop whose items cost `cost(item, call)`, and gives the mean cost of a lane in lockstep over the
/// mean cost.
double lockstep_waste(const std::function<float(int, int)>& cost, int calls, unsigned pivot_access) {
  constexpr int n = 20000;
  static std::vector<float> costs(n);
  static std::vector<int> position(n);
  static std::map<unsigned, Loop*> loops;
  Loop*& loop = loops[pivot_access];
  if (loop == nullptr) {
    loop = &Loop::make()
                .index("i", n)
                .array("cost", costs.data(), n, pivot_access, 0)
                .array("position", position.data(), n, writes | overwrites, 0);
    loop->body("for (int k = 0; k < cost[i]; ++k) gpupp_mark(0); position[i] = get_global_id(0);", {});
  }
  const Setting device("GPUPP_DEVICE", "opencl");
  const Setting balance("GPUPP_BALANCE", "on");
  for (int call = 0; call < calls; ++call) {
    for (int i = 0; i < n; ++i) costs[i] = cost(i, call);
    loop->run(n);
  }
  std::vector<float> slowest(n / 32);
  double work = 0;
  for (int i = 0; i < n; ++i) {
    const float steps = costs[i] > 0 ? costs[i] : 0;
    slowest[position[i] / 32] = std::max(slowest[position[i] / 32], steps);
    work += steps;
  }
  return 32 * std::accumulate(slowest.begin(), slowest.end(), 0.0) / work;
}

TEST(Balancing, NeighboursCostAlike) {
  const auto steady = [](int i, int) { return steps_of(i); };
  const auto growing = [](int i, int call) {
    return 30 * std::pow(i % 2 != 0 ? 1.3F : 0.75F, call + i % 5 - 5);
  };
  EXPECT_LT(lockstep_waste(steady, 2, reads), 1.15);
  // Long enough for items to settle, and then to be woken.
  EXPECT_LT(lockstep_waste([](int i, int call) { return steps_of(call < 12 ? i : i + 500); }, 15, reads),
            1.15);
  EXPECT_LT(lockstep_waste(growing, 10, reads), 1.15);
  for (const int period : {2, 3, 4})
    EXPECT_LT(
        lockstep_waste([&](int i, int call) { return steps_of(i + 1000 * (call % period)); }, 10, reads),
        1.15)
        << period;
  EXPECT_LT(lockstep_waste([](int i, int call) { return steps_of(i + 1000 * (call % 2)); }, 10,
                           reads | writes | pivot),
            1.15);
}

TEST(Balancing, AForecastOrdersEvenUnpredictableAndSenselessCosts) {
  const auto afresh = [](int i, int call) {
    return i % 11 == 0 ? NAN : i % 13 == 0 ? -5.0F : steps_of(i + 977 * call * call);
  };
  EXPECT_LT(lockstep_waste(afresh, 1, reads | pivot), 1.15);
  EXPECT_LT(lockstep_waste(afresh, 4, reads | pivot), 1.15);
}

class Doubling : public testing::Test {
 protected:
  void double_part(int first, int count, Placement placement = {}) {
    static Loop& loop =
        Loop::make()
            .index("i", 0)
            .array<int>("a", nullptr, 0, reads | writes, 0)
            .body("a[i] *= 2;", [](Count i, auto) { static_cast<int*>(loop.arguments[1].data)[i] *= 2; });
    loop.arguments[0].count = loop.arguments[1].count = count;
    loop.arguments[1].data = &data_[first];
    loop.run(count, placement);
  }

  std::vector<int> data_ = std::vector<int>(8, 1);
  Setting device_{"GPUPP_DEVICE", "opencl"};
};

TEST_F(Doubling, AResidentArrayFollowsEveryWayToRun) {
  {
    resident keep(data_.data(), 6);
    double_part(0, 6);
    double_part(2, 2);
    keep.to_host();
    EXPECT_EQ(data_, (std::vector{2, 2, 4, 4, 2, 2, 1, 1}));
    data_[0] = 5;
    keep.to_device();
    double_part(0, 2);
    double_part(4, 4);  // Reaches beyond the resident part.
    double_part(0, 6, {.use_device = false});
    double_part(0, 1);
    double_part(0, 6, {.split = Split::fixed});
    double_part(5, 1);
    resident inner(&data_[1], 1);
    data_[1] = 0;
    inner.to_device();
  }
  EXPECT_EQ(data_, (std::vector{80, 0, 16, 16, 16, 32, 2, 2}));
}

TEST_F(Doubling, ShortResidentLoopsKeepTheirOrderWithEverythingElse) {
  resident keep(data_);
  for (int round = 0; round < 30; ++round) {
    std::fill(data_.begin(), data_.end(), 1);
    keep.to_device();
    for (int call = 0; call < 10; ++call) double_part(0, 8);
    double_part(0, 4, {.use_device = round % 2 == 0});
    for (int call = 0; call < 10; ++call) double_part(2, 4);
    if (round % 3 == 0) wait();
    keep.to_host();
    ASSERT_EQ(data_, (std::vector{1 << 11, 1 << 11, 1 << 21, 1 << 21, 1 << 20, 1 << 20, 1 << 10, 1 << 10}));
    double_part(0, 8);
  }
}

TEST_F(Doubling, BadRequestsAreRefusedAndTheNextCallWorks) {
  EXPECT_FAILURE(double_part(0, 8, {.split = Split::fixed, .share = 1.5}),
                 "loop.cpp:9: the share in optimized(...) is 1.5");
  EXPECT_FAILURE(double_part(0, 8, {.split = Split::tuned, .share = NAN}), "it must be from 0 to 1");
  EXPECT_FAILURE(double_part(0, 8, {.device = "no such thing"}),
                 "no device has 'no such thing' in its name; the devices are '");
  {
    const Setting balance("GPUPP_BALANCE", "yes");
    EXPECT_FAILURE(double_part(0, 8), "GPUPP_BALANCE is 'yes'; set it to auto, on, refill or off");
  }
  Loop& loop = Loop::make().index("i", 8).array("a", data_.data(), -1, reads | writes).body("a[i] = 0;", {});
  EXPECT_FAILURE(loop.run(8), "the size of 'a' is negative or overflows");
  loop.arguments[1].count = Count{1} << 62;
  EXPECT_FAILURE(loop.run(8), "the size of 'a' is negative or overflows");
  loop.arguments[1].count = Count{1} << 40;
  EXPECT_FAILURE(loop.run(8), "the data takes 4398046511104 bytes, but the device has ");
  EXPECT_FAILURE(Loop::make()
                     .index("i", 8)
                     .array("a", data_.data(), 7, writes | overwrites, 0)
                     .body("a[i] = 0;", {})
                     .run(8),
                 "the loop writes outside the 7 elements declared for 'a', at element 7");
  EXPECT_FAILURE(Loop::make().index("i", 8).body("\nnonsense;", {}).run(8), "loop.cpp:11:");
  double_part(0, 8);
  EXPECT_EQ(data_, std::vector(8, 2));
}

TEST(Arguments, MoreThanAKernelTakesGoThroughMemory) {
  struct Record {
    int words[300];
  };
  constexpr int n = 5000;
  std::vector<long> values(150);
  std::iota(values.begin(), values.end(), 0);
  std::vector<long> out(n);
  Record winner{};
  int top = -1;
  Loop& loop = Loop::make().index("i", n).array("out", out.data(), n, writes | overwrites, 0);
  loop.fold("top", &top, Fold::max).fold("winner", &winner, Fold::at_first, 2);
  static auto& names = *new std::deque<std::string>;
  std::string sum = "i";
  for (long& value : values) {
    loop.value(names.emplace_back("v" + std::to_string(value)).c_str(), &value);
    sum += " + " + std::to_string(value) + " * " + names.back();
  }
  loop.body("out[i] = " + sum + "; top = i % 4000; winner.words[299] = i;", {},
            "typedef struct { int words[300]; } Record;");
  const Setting device("GPUPP_DEVICE", "opencl");
  const Setting balance("GPUPP_BALANCE", "off");
  loop.run(n);
  EXPECT_EQ(std::tuple(out[0], out[n - 1], top, winner.words[299]), std::tuple(1113775, 1118774, 3999, 3999));

  Loop& many = Loop::make().index("i", 1);
  for (int at = 0; at < 120; ++at) many.array(names[at].c_str(), &values[at], 1, reads);
  EXPECT_FAILURE(many.body("", {}).run(1), "uses 10 arrays more than a kernel can have on this device");
}

}  // namespace
}  // namespace gpupp::detail
