// Host code may do with a resident array what it would with any other.
#include "gpupp/resident.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <gtest/gtest.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <csetjmp>
#include <csignal>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <random>
#include <span>
#include <thread>

#include "runtime/data/pages.h"
#include "runtime/opencl/device.h"
#include "runtime/opencl/device_work.h"
#include "test/runtime/loop.h"

namespace {

std::atomic<long> bytes_read = 0;
std::atomic<long> bytes_written = 0;

/// They stand for a driver's lock, and for memory that it uses under that lock.
std::mutex drivers_lock;
std::atomic<const volatile int*> drivers_memory = nullptr;
/// The next read takes so long, as if behind a kernel.
std::atomic<int> seconds_of_delay = 0;

void enter_driver() {
  const std::lock_guard lock(drivers_lock);
  if (const volatile int* memory = drivers_memory.exchange(nullptr)) static_cast<void>(*memory);
}

template <class Function>
Function* next_definition(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

// The runtime is linked statically, so these count its copies.
cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size,
                           void* to, cl_uint count, const cl_event* events, cl_event* event) {
  std::this_thread::sleep_for(std::chrono::seconds(seconds_of_delay.exchange(0)));
  enter_driver();
  bytes_read += static_cast<long>(size);
  static auto* const next = next_definition<decltype(clEnqueueReadBuffer)>("clEnqueueReadBuffer");
  return next(queue, buffer, blocks, offset, size, to, count, events, event);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size,
                            const void* from, cl_uint count, const cl_event* events, cl_event* event) {
  enter_driver();
  bytes_written += static_cast<long>(size);
  static auto* const next = next_definition<decltype(clEnqueueWriteBuffer)>("clEnqueueWriteBuffer");
  return next(queue, buffer, blocks, offset, size, from, count, events, event);
}

namespace gpupp::detail {
namespace {

constexpr int large = 700'001;  // malloc maps so many ints by themselves.
constexpr int medium = 20'001;  // These lie in its heap, among other data.

/// to[i] += from[i]; without `from`, += 1.
void add(std::span<int> to, std::span<const int> from = {}, Placement placement = {}) {
  static Loop& loop = Loop::make()
                          .index("i", 0)
                          .array<int>("to", nullptr, 0, reads | writes, 0)
                          .array<int>("from", nullptr, 0, reads, 0)
                          .body("to[i] += from[i];", [](Count i, auto) {
                            static_cast<int*>(loop.arguments[1].data)[i] +=
                                static_cast<int*>(loop.arguments[2].data)[i];
                          });
  static Loop& one =
      Loop::make()
          .index("i", 0)
          .array<int>("to", nullptr, 0, reads | writes, 0)
          .body("to[i] += 1;", [](Count i, auto) { ++static_cast<int*>(one.arguments[1].data)[i]; });
  Loop& chosen = from.empty() ? one : loop;
  for (Argument& argument : chosen.arguments) argument.count = std::ssize(to);
  chosen.arguments[1].data = to.data();
  if (!from.empty()) chosen.arguments[2].data = const_cast<int*>(from.data());
  chosen.run(std::ssize(to), placement);
}

bool all_are(std::span<const int> values, int value) {
  return std::ranges::count(values, value) == std::ssize(values);
}

class Resident : public testing::Test {
 protected:
  Resident() {
    mallopt(M_MMAP_THRESHOLD, 128 << 10);  // Otherwise it rises with each large free().
    GTEST_FLAG_SET(death_test_style, "threadsafe");
  }

  static bool has_own_mapping(std::vector<int>& values) {
    return own_mapping_of(reinterpret_cast<std::byte*>(values.data())).size() > 0;
  }

  Setting device_{"GPUPP_DEVICE", "opencl"};
  Setting balance_{"GPUPP_BALANCE", "off"};
};

/// Runs a test on an array of ones wherever one can lie.
class Anywhere : public Resident, public testing::WithParamInterface<std::string_view> {
 protected:
  template <class Test>
  void with_array(const Test& test) {
    const auto run = [&](std::span<int> array, resident keep) {
      std::ranges::fill(array, 1);
      test(array, keep);
    };
    const std::string_view place = GetParam();
    std::vector<int> vector(place == "small" ? 100 : place == "heap" ? medium : large);
    static std::array<int, large> global;
    std::array<int, medium> local{};
    if (place == "global") return run(global, resident(global));
    if (place == "stack") return run(local, resident(local));
    if (place == "pointer") return run(vector, resident(vector.data(), vector.size()));
    if (place != "part") return run(vector, resident(vector));
    const std::span part = std::span(vector).subspan(3, large - 6);
    run(part, resident(part));
    EXPECT_EQ(vector[2] | vector[large - 3], 0);
  }
};

INSTANTIATE_TEST_SUITE_P(Places, Anywhere,
                         testing::Values("small", "heap", "mapped", "pointer", "part", "global", "stack"),
                         [](const auto& info) { return std::string(info.param); });

TEST_P(Anywhere, AnyOrderOfLoopsAndHostCodeGivesTheSerialResult) {
  with_array([](std::span<int> array, resident& keep) {
    std::vector<int> twin(array.size(), 1);
    std::mt19937 random(7);
    const auto place = [&] {
      const std::size_t at = random() % (random() % 2 == 0 ? array.size() : 50);
      return random() % 2 == 0 ? at : array.size() - 1 - at;
    };
    for (int step = 0; step < 200; ++step) {
      const auto [first, last] = std::minmax({place(), place()});
      const std::size_t count = last - first + 1;
      const auto add_to_part = [&, first = first](Placement placement) {
        add(array.subspan(first, count), {}, placement);
        for (int& value : std::span(twin).subspan(first, count)) ++value;
      };
      switch (random() % 12) {
        case 0:
          keep.to_host();
          break;
        case 1:
          keep.to_device();
          break;
        case 2:
          add_to_part({.use_device = false});
          break;
        case 3:
          add_to_part({.split = Split::fixed});
          break;
        case 4:
        case 5:
          array[first] = twin[first] = step;
          break;
        case 6:
        case 7:
          ASSERT_EQ(array[last], twin[last]) << step;
          break;
        case 8:
          ASSERT_TRUE(std::ranges::equal(array, twin)) << step;
          break;
        default:
          add_to_part({});
      }
    }
    EXPECT_TRUE(std::ranges::equal(array, twin));
  });
}

TEST_P(Anywhere, AWriteToAnArrayThatLoopsOnlyReadIsSeen) {
  with_array([](std::span<int> array, resident&) {
    std::vector<int> sums(array.size());
    add(sums, array);
    for (const std::size_t at : {std::size_t{0}, array.size() / 2, array.size() - 1}) {
      array[at] = 100;
      const int before = sums[at];
      add(sums, array);
      EXPECT_EQ(sums[at], before + 100) << at;
    }
  });
}

TEST_P(Anywhere, ThreadsThatReadAtOnceSeeNothingStale) {
  with_array([](std::span<int> array, resident&) {
    for (int value = 2; value < 8; ++value) {
      add(array);
      std::atomic<int> right = 0;
      {
        std::array<std::jthread, 4> readers;
        for (std::jthread& reader : readers)
          reader = std::jthread([&] { right += all_are(array, value) ? 1 : 0; });
      }
      ASSERT_EQ(right, 4);
    }
  });
}

TEST_P(Anywhere, AThreadMayWriteOnePartWhileLoopsWriteAnother) {
  with_array([](std::span<int> array, resident&) {
    const std::span<int> lower = array.first(array.size() / 2);
    std::atomic<bool> is_done = false;
    int writes = 0;
    add(array);
    {
      const std::jthread writer([&] {
        for (; !is_done; ++writes, std::this_thread::yield()) ++std::atomic_ref(array[lower.size()]);
      });
      for (int step = 0; step < 30; ++step) add(lower);
      is_done = true;
    }
    EXPECT_TRUE(all_are(lower, 32));
    EXPECT_EQ(array[lower.size()], 2 + writes);
  });
}

TEST_P(Anywhere, ASystemCallIsRightOrFailsUntilToHost) {
  with_array([](std::span<int> array, resident& keep) {
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    int* middle = &array[array.size() / 2];
    add(array);
    int seen = 2;
    if (write(ends[1], middle, sizeof seen) > 0) {
      EXPECT_EQ(read(ends[0], &seen, sizeof seen), 4);
    }
    EXPECT_EQ(seen, 2);
    keep.to_host();
    EXPECT_EQ(write(ends[1], middle, sizeof seen), 4);
    array.back() = middle[1] = 0;
    EXPECT_EQ(read(ends[0], middle + 1, sizeof seen), 4);
    add(array);
    EXPECT_EQ(std::tuple(middle[1], array.back()), std::tuple(3, 1));
    for (const int end : ends) close(end);
  });
}

TEST_P(Anywhere, AForkedChildHasTheArray) {
  with_array([](std::span<int> array, resident& keep) {
    add(array);
    const pid_t child = fork();
    if (child == 0) {
      array[array.size() / 2] = 2;
      add(array);
      keep.to_host();
      _exit(all_are(array, 3) ? 0 : 1);
    }
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
    add(array);
    EXPECT_TRUE(all_are(array, 3));
  });
}

TEST_F(Resident, StepsOverLargeVectorsCopyNothing) {
  std::vector<int> u(large, 1);
  std::vector<int> earlier(large, 1);
  if (!can_close_pages() || !has_own_mapping(u)) GTEST_SKIP() << "a debugger, or another malloc";
  const resident one(u);
  const resident other(earlier);
  for (int step = 0; step < 20; ++step) {
    if (step == 2) bytes_read = bytes_written = 0;
    add(earlier, u);
    u.swap(earlier);
  }
  EXPECT_EQ(bytes_read + bytes_written, 0);
  EXPECT_EQ(u[large / 2], 17711);
  EXPECT_LE(bytes_read, 64 << 10);
  add(earlier, u);
  EXPECT_EQ(bytes_written, 0);
}

TEST_F(Resident, OnlyTheEndsOfAnArrayAmongOtherDataAreCopied) {
  if (!can_close_pages()) GTEST_SKIP() << "a debugger";
  static std::array<int, large> array;
  const resident keep(array);
  add(array);
  bytes_read = bytes_written = 0;
  add(array);
  EXPECT_LT(bytes_read, 2 * sysconf(_SC_PAGESIZE));
  EXPECT_EQ(bytes_written, 0);
}

TEST_F(Resident, ConstantAndSharedMemoryKeepsItsAccess) {
  constexpr std::size_t bytes = medium * sizeof(int);
  const auto map = [](int access, int kind) {
    return std::span(static_cast<int*>(mmap(nullptr, bytes, access, kind | MAP_ANONYMOUS, -1, 0)), medium);
  };
  std::span<int> zeros = map(PROT_READ, MAP_PRIVATE);
  std::span<int> shared = map(PROT_READ | PROT_WRITE, MAP_SHARED);
  // Another process's view of it.
  const auto* view = static_cast<int*>(mremap(shared.data(), 0, bytes, MREMAP_MAYMOVE));
  {
    const resident one(zeros);
    const resident other(shared);
    add(shared, zeros);
    add(shared);
    EXPECT_TRUE(all_are({view, medium}, 1));
  }
  auto* first = reinterpret_cast<std::byte*>(zeros.data());
  EXPECT_TRUE(private_pages(PageAccess::read).contains({first, first + bytes}));
}

TEST_F(Resident, ReadOnlyPagesThatNoItemWritesAreLeftAlone) {
  static Loop& loop = Loop::make()
                          .index("i", 0)
                          .array<int>("to", nullptr, 0, reads | writes)
                          .body("if (to[i] != 0) to[i] += 1;", [](Count i, auto) {
                            if (int& value = static_cast<int*>(loop.arguments[1].data)[i]; value != 0)
                              ++value;
                          });
  const std::size_t page = sysconf(_SC_PAGESIZE);
  for (const std::size_t bytes : {3 * page, 700 * page}) {
    const Mapping memory(bytes);
    const std::span array(reinterpret_cast<int*>(memory.bytes().begin), bytes / sizeof(int));
    std::ranges::fill(array, 1);
    const std::span zeros = array.subspan(page / sizeof(int), page / sizeof(int));
    std::ranges::fill(zeros, 0);
    ASSERT_EQ(mprotect(zeros.data(), page, PROT_READ), 0);
    for (Argument& argument : loop.arguments) argument.count = std::ssize(array);
    loop.arguments[1].data = array.data();
    loop.run(std::ssize(array));
    loop.run(std::ssize(array), {.split = Split::fixed});
    {
      const resident keep(array);
      loop.run(std::ssize(array));
    }
    EXPECT_TRUE(all_are(zeros, 0));
    EXPECT_EQ(std::ranges::count(array, 4), array.size() - zeros.size());
  }
}

TEST_F(Resident, MemoryThatWasFreedIsLeftToItsNextOwner) {
  for (const bool is_written : {true, false}) {
    for (const int size : {100, large}) {
      for (const int later_size : {size, size / 2}) {
        std::vector<int> u(size, 1);
        std::vector<int> sums(size);
        std::vector<int> later;
        {
          const resident keep(u);
          is_written ? add(u) : add(sums, u);
          u = std::vector<int>();
          later.assign(later_size, 7);
          add(later);
          ++later.back();
        }
        EXPECT_TRUE(all_are(std::span(later).first(later_size - 1), 8)) << size << ' ' << later_size;
        EXPECT_EQ(later.back(), 9);
      }
    }
  }
}

TEST_F(Resident, MemoryThatWasUnmappedIsLeftToItsNextOwner) {
  constexpr std::size_t bytes = large * sizeof(int);
  const auto map = [](void* at, int flags) {
    return static_cast<int*>(
        mmap(at, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0));
  };
  std::span<int> array(map(nullptr, 0), large);
  for (const int loops : {0, 1}) {
    {
      const resident keep(array);
      add(array);
      map(array.data(), MAP_FIXED);
      std::ranges::fill(array, 7);
      if (loops > 0) add(array);
    }
    EXPECT_TRUE(all_are(array, 7 + loops));
  }
  munmap(array.data(), bytes);
}

TEST_F(Resident, AVectorMayGrow) {
  std::vector<int> u(large, 1);
  u.reserve(large + 10);
  const bool is_noticed = can_close_pages() && has_own_mapping(u);
  resident keep(u);
  add(u);
  u.push_back(2);
  add(u);
  u.resize(u.capacity() + 1, 3);
  add(u);
  EXPECT_TRUE(all_are(u, 4));
  if (is_noticed) {
    EXPECT_THROW(keep.to_device(), error);
  }
}

using ResidentDeathTest = Resident;

/// Ends with status 0 and "right", or with gpupp's own error.
void free_an_array_in_the_heap() {
  std::vector<int> u(medium, 1);
  const std::vector<int> above(medium);
  std::vector<int> later;
  {
    const resident keep(u);
    add(u);
    u = std::vector<int>();
    later.assign(medium / 2, 7);
    add(later);
  }
  std::fputs(all_are(later, 8) ? "right\n" : "wrong\n", stderr);
  _exit(0);
}

TEST_F(ResidentDeathTest, FreeingAnArrayInTheHeapIsRightOrAnError) {
  EXPECT_EXIT(
      free_an_array_in_the_heap(), [](int) { return true; }, "right|gpupp: .* was freed");
}

/// A driver for a CPU takes its buffers from malloc, and fills them on a thread of its own.
void leave_a_freed_array_to_the_driver() {
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  std::vector<int> other(large / 2, 7);
  std::vector<int> u(large, 1);
  const std::vector<int> above(large);
  {
    const resident keep(u);
    add(u);
    u = std::vector<int>();
    alarm(60);
    add(other);
  }
  std::fputs(all_are(other, 8) ? "right\n" : "wrong\n", stderr);
  _exit(0);
}

TEST_F(ResidentDeathTest, AFreedArrayThatTheDriverGetsIsRightOrAnError) {
  EXPECT_EXIT(
      leave_a_freed_array_to_the_driver(), [](int) { return true; },
      "right|gpupp: .* was freed or has grown");
}

/// malloc splits the freed block, and writes to a closed page under the lock that all threads share.
void leave_a_freed_array_to_malloc() {
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_MMAP_THRESHOLD, 16 << 20);
  std::vector<int> u(large, 1);
  const std::vector<int> above(large);
  const resident keep(u);
  add(u);
  alarm(60);
  u = std::vector<int>();
  const std::vector<int> later(large / 2, 7);
  std::fputs(all_are(later, 7) ? "right\n" : "wrong\n", stderr);
  _exit(0);
}

TEST_F(ResidentDeathTest, AFreedArrayThatMallocSplitsIsRightOrAnError) {
  EXPECT_EXIT(
      leave_a_freed_array_to_malloc(), [](int) { return true; }, "right|gpupp: .* was freed or has grown");
}

TEST_F(ResidentDeathTest, AClosedPageUnderTheDriversLockIsAnError) {
  if (!can_close_pages()) GTEST_SKIP() << "a debugger";
  const auto touch = [] {
    std::vector<int> u(large);
    std::vector<int> other(100);
    const resident keep(u);
    add(u);
    alarm(60);
    drivers_memory = &u[large / 2];
    add(other);
  };
  EXPECT_EXIT(touch(), testing::KilledBySignal(SIGABRT), "gpupp: .* was freed or has grown");
}

TEST_F(ResidentDeathTest, AClosedPageInTheProgramsOwnCallOfTheDriverIsAnError) {
  if (!can_close_pages()) GTEST_SKIP() << "a debugger";
  const auto touch = [] {
    std::vector<int> u(large);
    const resident keep(u);
    add(u);
    alarm(60);
    const std::lock_guard lock(drivers_lock);
    clGetDeviceInfo(opencl_device(nullptr, 0).id, CL_DEVICE_VENDOR_ID, sizeof(int), &u[large / 2], nullptr);
  };
  EXPECT_EXIT(touch(), testing::KilledBySignal(SIGABRT), "gpupp: .* was freed or has grown");
}

/// Under a profiler's signals, and for longer than a deadlock is waited for.
TEST_F(Resident, AFetchMayTakeLongForAThreadASplitAndASignalHandler) {
  static std::atomic<const volatile int*> element;
  static std::atomic<int> sum;
  std::vector<int> u(large);
  const resident keep(u);
  add(u);
  element = &u[large / 2];
  sum = 0;
  std::signal(SIGALRM, [](int) {});
  std::signal(SIGUSR1, [](int) { sum += *element; });
  const itimerval often{{0, 10'000}, {0, 10'000}};
  setitimer(ITIMER_REAL, &often, nullptr);
  seconds_of_delay = 12;
  {
    const std::jthread reader([] { sum += *element; });
    const std::jthread interrupted([] {
      const DeviceWork as_in_a_loop;
      std::raise(SIGUSR1);
    });
    Loop::make().index("i", 2).body("", [](Count, auto) { sum += *element; }).run(2, {.split = Split::fixed});
  }
  alarm(0);
  for (const int signal : {SIGALRM, SIGUSR1}) std::signal(signal, SIG_DFL);
  EXPECT_EQ(sum, 3);
}

void read_closed_page() {
  const volatile int* page =
      static_cast<int*>(mmap(nullptr, 4, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  static_cast<void>(*page);
}

TEST_F(ResidentDeathTest, AnotherFaultStillEndsTheProgram) {
  const auto crash = [] {
    std::vector<int> u(large);
    add(u);
    std::signal(SIGSEGV, SIG_DFL);
    const resident keep(u);
    add(u);
    read_closed_page();
  };
  EXPECT_EXIT(crash(), testing::KilledBySignal(SIGSEGV), "");
}

TEST_F(ResidentDeathTest, AnExitHandlerSeesTheArrayOfAKeeperThatNeverEnds) {
  const auto leave = [] {
    static std::vector<int> u(large);
    std::atexit([] { _exit(all_are(u, 1) ? 42 : 1); });
    const resident keep(u);
    add(u);
    std::exit(0);
  };
  EXPECT_EXIT(leave(), testing::ExitedWithCode(42), "");
}

TEST_F(Resident, TheProgramsOwnHandlerGetsItsFaultsAndNoOthers) {
  static sigjmp_buf recovery;
  static int faults;
  faults = 0;
  std::vector<int> u(large);
  const resident keep(u);
  add(u);
  struct sigaction own {};
  own.sa_handler = [](int) { siglongjmp(recovery, ++faults); };
  sigaction(SIGSEGV, &own, nullptr);
  add(u);
  if (sigsetjmp(recovery, 1) == 0) read_closed_page();
  if (sigsetjmp(recovery, 1) == 0) {
    EXPECT_TRUE(all_are(u, 2));
  }
  if (sigsetjmp(recovery, 1) == 0) read_closed_page();
  EXPECT_EQ(faults, 2);
  std::signal(SIGSEGV, SIG_DFL);
}

TEST(ByteSet, AgreesWithASetOfFlags) {
  std::array<std::byte, 24> memory{};
  std::array<bool, memory.size()> flags{};
  std::mt19937 random(1);
  const auto stretch = [&] {
    const auto [begin, end] = std::minmax({random() % 25, random() % 25});
    return Bytes{memory.data() + begin, memory.data() + end};
  };
  const auto flags_of = [&](Bytes bytes) {
    return std::span(flags.data() + (bytes.begin - memory.data()), bytes.size());
  };
  ByteSet set;
  for (int step = 0; step < 2000; ++step) {
    const Bytes changed = stretch();
    step % 2 == 0 ? set.add(changed) : set.remove(changed);
    std::ranges::fill(flags_of(changed), step % 2 == 0);
    const Bytes asked = stretch();
    const std::size_t count = std::ranges::count(flags_of(asked), true);
    ASSERT_EQ(set.contains(asked), count == asked.size());
    ASSERT_EQ(set.overlaps(asked), count > 0);
    std::size_t seen = 0;
    for (const Bytes part : set.present(asked)) seen += std::ranges::count(flags_of(part), true);
    for (const Bytes part : set.missing(asked)) seen += std::ranges::count(flags_of(part), false);
    ASSERT_EQ(seen, asked.size());
  }
}

}  // namespace
}  // namespace gpupp::detail
