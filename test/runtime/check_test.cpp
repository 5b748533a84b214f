// Checks of sizes and dependences in the kernel, and the atomic updates of tallies.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <thread>

#include "gpupp/resident.h"
#include "test/runtime/loop.h"

namespace gpupp::detail {
namespace {

constexpr int n = 3000;

class Check : public testing::Test {
 protected:
  Check() { std::iota(place_.rbegin(), place_.rend(), 0); }

  static Loop& unproved(Loop& loop, int number) {
    loop.arguments[number].may_meet = true;
    return loop;
  }

  /// Parameters i, place and a.
  template <class T>
  Loop& indirect(std::vector<T>& a, unsigned access) {
    return unproved(
        Loop::make().index("i", n).array("place", place_.data(), n, reads).array("a", a.data(), n, access),
        2);
  }

  /// Whichever of two iterations came second.
  static void expect_meeting(Loop& loop, const std::string& one_way, const std::string& other_way) {
    const std::string message = failure_of([&] { loop.run(n); });
    EXPECT_TRUE(message.find(one_way) != std::string::npos || message.find(other_way) != std::string::npos)
        << message;
  }

  Setting device_{"GPUPP_DEVICE", "opencl"};
  Setting balance_{"GPUPP_BALANCE", "off"};
  std::vector<int> place_ = std::vector<int>(n);
  std::vector<int> a_ = std::vector<int>(n);
};

TEST_F(Check, AScatterMeetsOnlyWhereTheValuesDiffer) {
  std::vector<double> a(n);
  std::vector<double> x(n);
  std::iota(x.begin(), x.end(), 0.1);
  long sum = 0;
  Loop& loop = indirect(a, writes).array("x", x.data(), n, reads, 0).fold("sum", &sum, Fold::add);
  loop.body("gpupp_store(2, a[gpupp_read(1, place[i])], gpupp_read(3, x[i])); sum += 1;", {});
  loop.run(n);
  EXPECT_TRUE(std::equal(a.begin(), a.end(), x.rbegin()));

  place_[5] = place_[2000] = place_[2001] = 7;
  x[5] = x[2000] = x[2001] = x[n - 8] = 0.3;
  loop.run(n);
  EXPECT_EQ(a[7], 0.3);
  EXPECT_EQ(sum, 2 * n);

  place_[1] = place_[2999] = 0;
  x[1] = 1;
  for (const double other : {2.0, 1 + 0x1p-52}) {
    x[2999] = other;
    expect_meeting(
        loop,
        "loop.cpp:10: iteration 2999 writes element 0 of 'a', which iteration 1 writes with another value",
        "loop.cpp:10: iteration 1 writes element 0 of 'a', which iteration 2999 writes with another value");
  }
}

TEST_F(Check, AnIterationMayStoreTwiceButNotBesideAnother) {
  std::vector<char> a(n);
  std::vector<int> calls(n);
  Loop& loop = indirect(a, writes).array("calls", calls.data(), n, reads | writes, 0);
  loop.body("calls[i]++; gpupp_store(2, a[place[i]], 1); if (i != 9) gpupp_store(2, a[place[i]], -2);", {});
  loop.run(n);
  EXPECT_EQ(std::ranges::count(a, -2), n - 1);
  EXPECT_EQ(calls, std::vector(n, 1));
  place_[9] = place_[20];
  EXPECT_FAILURE(loop.run(n), "writes element 2979 of 'a', which ");
}

TEST_F(Check, NamesAReaderAndAWriter) {
  Loop& loop = indirect(a_, reads | writes);
  loop.body(R"(const int old = gpupp_read(2, a[place[i]]) + gpupp_read(2, a[0]);
               if (i > 0) gpupp_store(2, a[i], old + gpupp_read_apart(2, a[i]) + 1);)",
            {});
  std::iota(place_.begin(), place_.end(), 0);
  loop.run(n);
  EXPECT_EQ(std::ranges::count(a_, 1), n - 1);
  for (const int reader : {3, 2500}) {
    place_[reader] = 40;
    expect_meeting(loop,
                   "loop.cpp:11: iteration 40 writes element 40 of 'a', which iteration " +
                       std::to_string(reader) +
                       " reads: the iterations depend on each other; write to a second array, "
                       "declare a work array inside the loop, or keep the loop serial",
                   "loop.cpp:10: iteration " + std::to_string(reader) +
                       " reads element 40 of 'a', which iteration 40 writes");
    place_[reader] = reader;
  }
}

TEST_F(Check, UpdatesMeetOnlyOtherKindsOfAccess) {
  int reader = -1;
  Loop& loop = indirect(a_, reads | writes | atomics).value("reader", &reader);
  loop.body("atomic_inc(&gpupp_atomic(2, a[min(i, 100)])); if (i == reader) gpupp_read(2, a[min(i, 100)]);",
            {});
  reader = 99;
  loop.run(n);
  EXPECT_EQ(a_[100], n - 100);
  for (const int late : {100, n - 1}) {
    reader = late;
    EXPECT_FAILURE(loop.run(n), "element 100 of 'a', which iteration ");
  }
}

TEST_F(Check, GrainsKeepTheFieldsOfOneElementApart) {
  struct Record {
    short left, right;
  };
  std::vector<Record> a(n);
  bool is_whole = false;
  Loop& loop = indirect(a, reads | writes).value("is_whole", &is_whole);
  loop.body(R"(__global short* field = &a[0].left + i;
               gpupp_store(2, *field, gpupp_read(2, *field) + 1);
               if (is_whole && i == 8) gpupp_read(2, *(__global int*)field);)",
            {}, "typedef struct { short left, right; } Record;");
  loop.parameter(2).grain = 2;
  loop.run(n);
  EXPECT_EQ(a[n / 2 - 1].right, 1);
  is_whole = true;
  EXPECT_FAILURE(loop.run(n), "element 4 of 'a', which iteration ");
}

TEST_F(Check, AStrayAccessThrowsAndTouchesNothing) {
  std::vector<int> out(n);
  Loop& loop = Loop::make()
                   .index("i", n)
                   .array("place", place_.data(), n, reads)
                   .array("a", &a_[10], 20, reads | writes, 0);
  loop.array("out", out.data(), n, writes | overwrites, 0);
  loop.body(R"(gpupp_store(3, out[i], gpupp_read_apart(2, a[place[i] / 2]));
               if (i == 7) gpupp_store(any, a[place[i]], 5);
               if (i == 8) for (int k = 0; place[i] == 1 && gpupp_read(2, a[k]) != 9 && !gpupp_is_astray;) k++;)",
            {});
  loop.arguments[2].may_stray = true;
  resident keep(a_);
  place_.assign(n, 0);
  place_[7] = 19;
  loop.run(n);
  place_[7] = 20;
  EXPECT_FAILURE(
      loop.run(n),
      "loop.cpp:11: iteration 7 writes element 20 of 'a', outside its size of 20; correct the index, "
      "or say how much lies behind a pointer, as in gpu<a[n]>");
  place_[7] = -1;
  EXPECT_FAILURE(loop.run(n), "iteration 7 writes element -1 of 'a', outside its size of 20");
  keep.to_host();
  EXPECT_EQ(a_[29], 5);
  EXPECT_EQ(std::ranges::count(a_, 0), n - 1);
  place_[7] = 2;
  place_[8] = 1;
  EXPECT_FAILURE(loop.run(n), "loop.cpp:12: iteration 8 reads element 20 of 'a'");
  place_[8] = 2000000000;
  EXPECT_FAILURE(loop.run(n), "loop.cpp:10: iteration 8 reads element 1000000000 of 'a'");
  loop.arguments[2].data = nullptr;
  EXPECT_FAILURE(loop.run(n), "of 'a', which is null");
}

TEST_F(Check, AnItemStaysInItsOwnPartInEveryWave) {
  constexpr int items = 1 << 20;
  std::vector<int> parts(2 * items);
  int late = -1;
  Loop& loop =
      Loop::make().index("i", items).local("part", parts.data(), 2, reads | writes).value("late", &late);
  loop.body("gpupp_store(1, part[i == late ? 2 : 1], i);",
            [&](Count i, auto) { parts[2 * i + 1] = static_cast<int>(i); });
  loop.arguments[1].may_stray = true;
  for (const Split split : {Split::none, Split::fixed}) {
    parts.assign(parts.size(), 0);
    loop.run(items, {.split = split});
    EXPECT_EQ(std::accumulate(parts.begin(), parts.end(), 0L), (items - 1L) * items / 2);
  }
  late = items / 2 + 1;
  EXPECT_FAILURE(loop.run(items), "iteration 524289 writes element 2 of 'part', outside its size of 2");
}

TEST_F(Check, TakesManyArraysAndUnalignedNumbers) {
  constexpr int arrays = 40;
  std::vector<char> bytes(arrays * 17);
  std::vector<std::string> names(arrays);
  int last = 1;
  Loop& loop = Loop::make().index("i", 2).value("last", &last);
  for (int number = 0; number < arrays; ++number) {
    names[number] = "a" + std::to_string(number);
    loop.array(names[number].c_str(), &bytes[number * 17L], 17, reads | writes);
    loop.arguments.back().may_meet = loop.arguments.back().may_stray = true;
  }
  loop.body("gpupp_store(41, *(__global Unaligned*)(a39 + 1 + 8 * i * last), 0x0102030405060708L + i);", {},
            "typedef long __attribute__((aligned(1), may_alias)) Unaligned;");
  loop.run(2);
  EXPECT_EQ(bytes[39 * 17 + 9], 9);
  EXPECT_EQ(bytes.back(), 1);
  last = 2;
  EXPECT_FAILURE(loop.run(2), "iteration 1 writes element 17 of 'a39', outside its size of 17");
}

TEST_F(Check, AFailedAssertionComesBeforeTheAccessThatItGuards) {
  static constexpr FailureSite site{"loop.cpp", 10, "too far"};
  Loop& loop = indirect(a_, reads | writes)
                   .body("if (place[i] >= 3000) gpupp_fail(0); gpupp_store(2, a[place[i]], 1);", {});
  loop.procedure().failures = {&site, 1};
  loop.arguments[2].may_stray = true;
  place_[4] = n;
  EXPECT_FAILURE(loop.run(n), "iteration 4: too far");
}

TEST_F(Check, OverlappingArraysAreOneRegion) {
  a_.assign(n + 1, 0);
  const int* b = a_.data();
  Loop& loop = Loop::make()
                   .index("i", n)
                   .array("a", a_.data(), n, writes | overwrites, 0)
                   .array("b", a_.data(), n, reads, 0);
  loop.body("gpupp_store(1, a[i], gpupp_read_apart(2, b[i]) + 1);",
            [&](Count i, auto) { a_[i + 1] = b[i] + 1; });
  loop.run(n);
  EXPECT_EQ(std::ranges::count(a_, 1), n);
  loop.arguments[1].data = &a_[1];
  EXPECT_FAILURE(loop.run(n), " (it shares memory with '");
  a_[0] = 0;
  loop.run(n, {.use_device = false});
  EXPECT_EQ(a_[n], n);

  loop.procedure().is_independent = true;
  loop.run(n);
  const Setting checked("GPUPP_CHECK", "1");
  EXPECT_FAILURE(loop.run(n), "the iterations depend on each other");
}

TEST_F(Check, ItemsThatShareARowAreCheckedThoughTheRowsAreTheSame) {
  Loop& loop = Loop::make().index("i", n / 2).index("j", 2);
  loop.array("a", a_.data(), n, writes, 0).array("b", a_.data(), n, reads, 0);
  loop.arguments[2].stride = loop.arguments[3].stride = 2;
  loop.body("gpupp_store(any, a[2 * i + j], gpupp_read_apart(any, b[2 * i + 1 - j]));", {});
  EXPECT_FAILURE(loop.run(n), "the iterations depend on each other");
}

TEST_F(Check, TheHostRunsUnprovedItemsInOrderAndCommitsTheirFolds) {
  long sum = 0;
  const std::thread::id caller = std::this_thread::get_id();
  Loop& loop = indirect(a_, reads | writes).fold("sum", &sum, Fold::add);
  loop.body("gpupp_mark(0); gpupp_store(2, a[place[i]], gpupp_read(2, a[place[i]]) + 1); sum = 2;",
            [&](Count i, void* const* folds) {
              a_[i] = i == 0 ? 0 : a_[i - 1] + 1;
              *static_cast<long*>(folds[3]) += std::this_thread::get_id() == caller ? 1 : 0;
            });
  loop.run(n, {.use_device = false});
  loop.run(n, {.split = Split::fixed, .share = 0});
  EXPECT_EQ(a_[n - 1], n - 1);
  EXPECT_EQ(sum, 2 * n);

  const Setting balanced("GPUPP_BALANCE", "on");
  resident keep(a_);
  for (int call = 0; call < 3; ++call) loop.run(n, {.split = Split::fixed, .share = 0.5});
  keep.to_host();
  EXPECT_EQ(a_[n - 1], n + 2);
  EXPECT_EQ(sum, 8 * n);
  place_[0] = 0;
  EXPECT_FAILURE(loop.run(n), "element 0 of 'a', which iteration ");
}

TEST_F(Check, ATallyIsAtomicOnlyWhereItemsMayMeet) {
  std::vector<int> other(n, 1);
  Loop& loop = indirect(a_, reads | writes | tally).array("b", other.data(), n, reads | writes | tally);
  loop.body(R"(if (gpupp_meets(2)) gpupp_atomic_add(&gpupp_atomic(2, a[i / 1000]), 1);
               else gpupp_store(2, a[i], gpupp_read(2, a[i]) + 10);
               if (gpupp_meets(3)) gpupp_atomic_multiply(&gpupp_atomic(3, b[i]), 2);)",
            {}, "#include <gpupp/atomic.cl>");
  loop.run(n, {.split = Split::fixed});
  EXPECT_EQ(a_[2], 1000);
  loop.arguments[2].may_meet = false;
  loop.run(n);
  EXPECT_EQ(a_[2], 1010);
  EXPECT_EQ(other, std::vector(n, 1));
  loop.arguments[3].data = a_.data();
  EXPECT_FAILURE(loop.run(n), "the iterations depend on each other");
}

/// Elements 0 to 6 take one operation each.
template <class T>
struct Updated {
  std::vector<T> values = {1, 1, 100, 1, 127, 0, 0};

  std::string add_to(Loop& loop, const char* name) {
    loop.array(name, values.data(), std::ssize(values), reads | writes | atomics);
    return std::string(std::is_integral_v<T> ? " WITH_BITS(" : " UPDATE(") + name + ')';
  }

  void expect() const {
    std::vector<T> expected = {static_cast<T>(n + 1), static_cast<T>(-27), 3, 52, 127, 0, 0};
    if (std::is_integral_v<T>) std::ranges::copy(std::vector<T>{96, 31, 7}, expected.begin() + 4);
    EXPECT_EQ(values, expected) << sizeof(T);
  }
};

TEST_F(Check, EveryTypeHasEveryUpdate) {
  std::tuple<Updated<std::int8_t>, Updated<std::uint8_t>, Updated<short>, Updated<std::uint16_t>,
             Updated<int>, Updated<unsigned>, Updated<long>, Updated<std::uint64_t>, Updated<float>,
             Updated<double>>
      all;
  Loop& loop = Loop::make().index("i", n);
  const std::array names = {"a", "b", "c", "d", "e", "f", "g", "h", "k", "l"};
  const auto* name = names.begin();
  std::string body;
  std::apply([&](auto&... each) { ((body += each.add_to(loop, *name++)), ...); }, all);
  loop.body(body, {}, R"(#include <gpupp/atomic.cl>
    #define DO(what, p, k, value) gpupp_atomic_##what(p + k, (__typeof__((void)0, *p))(value));
    #define UPDATE(p) DO(add, p, 0, 1) DO(multiply, p, 1, i % 1000 == 0 ? -3 : 1) DO(min, p, 2, 3 + i % 50) DO(max, p, 3, 3 + i % 50)
    #define WITH_BITS(p) UPDATE(p) DO(and, p, 4, ~(1 << i % 5)) DO(or, p, 5, 1 << i % 5) DO(xor, p, 6, i < 9 ? 1 << i % 3 : 0))");
  loop.run(n);
  std::apply([](const auto&... each) { (each.expect(), ...); }, all);
}

}  // namespace
}  // namespace gpupp::detail
