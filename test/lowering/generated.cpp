// The words and clauses of a procedure in place that serve generated code, on whatever GPUPP_DEVICE names.
#include <gpupp/devices.h>
#include <gpupp/procedure.h>
#include <gpupp/resident.h>
#include <sys/mman.h>
#include <unistd.h>

#include <climits>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <string>
#include <vector>

#include "expect.h"
#define ANSWER 1
#include "two_kernels.h"

using gpupp::detail::Placement;
using gpupp::detail::range;
using gpupp::detail::Split;

long other_answer();

static const bool on_host = gpupp::default_device_name() == std::string("host threads");
static const Placement whole;
static const Placement halves{nullptr, true, Split::fixed, 0.5};

template <class Call>
static bool fails_with(const char* text, const Call& call) {
  try {
    call();
  } catch (const gpupp::error& error) {
    if (std::strstr(error.what(), text) != nullptr) return true;
    std::puts(error.what());
  }
  return false;
}

static void blobs() {
  alignas(16) unsigned char memory[64] = {};
  gpupp::detail::Blob<3> added{{1, 2, 3}}, winner{};
  int least = 9;
  reenterable static Fill(_range int i, _global(4) _own(i) ::gpupp::detail::Blob<5>* a, gpupp::detail::Blob<3> added,
                          _fold(min) int& least, _fold(at_first least) gpupp::detail::Blob<3>& winner)
      plan_types(Triple = gpupp::detail::Blob<3>) {
#ifdef __GPU__
    const Triple copy = added;
#else
    const auto copy = added;
#endif
    a[i].bytes[0] = (unsigned long)&a[i] % 16;
    a[i].bytes[4] = copy.bytes[2] + gpupp_item;
    least = (i - 2) * (i - 2);
    winner = added;
    winner.bytes[0] = i;
  }
  auto* const first = reinterpret_cast<gpupp::detail::Blob<5>*>(memory + 3);
  EXPECT(Fill(whole, range(1, 3), first, added, least, winner));
  EXPECT(memory[8] == 8 && memory[12] == 3 && memory[18] == 2 && memory[22] == 5);
  EXPECT(least == 0 && winner.bytes[0] == 2 && winner.bytes[2] == 3);
  memory[8] = 0;
  gpupp::resident keep(first, 4);
  Fill(whole, range(1, 3), first, added, least, winner);
  keep.to_host();
  EXPECT(memory[8] == 8);
}

static void offsets() {
  std::vector<int> cells(1000, 1);
  int* const middle = &cells[500];
  long first = -300, end = -100;
  bool is_whole = false;
  reenterable static Mark(_range int i, int step, _global(end) _from(first) _own(i) _overwrites(is_whole) int* a) {
    if (i % step == 0 && i < 0) a[i] = i;
  }
  for (const Placement& placement : {whole, halves}) {
    cells.assign(1000, 1);
    Mark(placement, range(-300, 200), 2, middle);
    EXPECT(cells[199] == 1 && cells[200] == -300 && cells[201] == 1 && cells[398] == -102 && cells[399] == 1);
  }
  is_whole = true;
  {
    gpupp::resident keep(cells);
    Mark(whole, range(-200, 100), 1, middle);
  }
  EXPECT(cells[299] == 1 && cells[301] == -199 && cells[399] == -101 && cells[400] == 1);
  EXPECT(fails_with("outside the elements from -300 to -101 declared for 'a', at element -301",
                    [&] { Mark(whole, range(-301, 9), 1, middle); }));
  is_whole = false;
  reenterable static Watched(_range int i, _global(end) _from(first) _own(i, 0) _may_stray(end < 0) _may_meet(true) _grain(4)
                             _named("cells") int* a) plan_independent {
#ifdef __GPU__
    gpupp_store(1, a[i], 7);
#else
    a[i] = 7;
#endif
  }
  Watched(whole, range(-300, 200), middle);
  EXPECT(cells[200] == 7 && cells[399] == 7);
  EXPECT(on_host || fails_with("writes element -100 of 'cells', outside its elements from -300 to -101",
                    [&] { Watched(whole, range(-300, 201), middle); }));
  first = 5;
  Mark(whole, range(0, 10), 1, middle);
  first = LONG_MIN;
  EXPECT(fails_with("the size of 'a' is negative or overflows", [&] { Mark(whole, range(0, 1), 1, middle); }));
}

static void estimates() {
  // No access, read-only, two writable pages, no access.
  const long page = sysconf(_SC_PAGESIZE), n = page / 4;
  auto* const pages = static_cast<int*>(mmap(nullptr, 5 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  int* const cells = pages + 2 * n;
  mprotect(pages + n, page, PROT_READ);
  mprotect(cells, 2 * page, PROT_READ | PROT_WRITE);
  long first = LONG_MIN, end = LONG_MAX;
  reenterable static Add(_range long i, long shift, _global(end) _from(first) _unsure(first < 0) _overwrites int* a,
                         _global(1) int* last) {
    if (shift != 1) a[i + shift] += i + 1;
    if (i == 0) *last += 100;
  }
  Add(whole, range(0L, 2 * n - 1), 0L, cells, cells + 2 * n - 1);
  Add(halves, range(0L, 2 * n - 1), -2 * n, cells + 2 * n, cells + 2 * n - 1);
  EXPECT(cells[0] == 2 && cells[2 * n - 2] == 4 * n - 2 && cells[2 * n - 1] == 200);
  int last = 0;
  first = -1;
  Add(whole, range(0L, 1), 2 * n - 1, pages + 1, &last);
  {
    gpupp::resident keep(cells, 8);
    Add(whole, range(0L, 1), 0L, cells, &last);
  }
  end = 1000;
  Add(whole, range(0L, 1), 1L, static_cast<int*>(nullptr), &last);
  Add(whole, range(0L, 1), 1L, reinterpret_cast<int*>(8), &last);
  EXPECT(cells[0] == 4 && last == 400);
  EXPECT(gpupp::detail::read_cautiously(&last, cells, 4) && last == 4);
  EXPECT(!gpupp::detail::read_cautiously(&last, reinterpret_cast<char*>(cells + 2 * n) - 2, 4));
}

static void order() {
  long total = 5, real = 5;
  reenterable static Sum(_range int i, _fold(+) long& total) plan_in_order plan_needs() {
#ifdef __GPU__
    total += i;
#else
    real += real == 5 + i * (i - 1L) / 2 ? i : -1;
    total = 1;
#endif
  }
  EXPECT(Sum(halves, range(0, 10000), total) == !on_host);
  EXPECT(on_host ? total == 5 && real == 49995005 : total == 49995005 && real == 5);
  total = real = 5;
  EXPECT(!Sum(Placement{nullptr, true, Split::tuned, 0}, range(0, 4), total) && total == 5 && real == 11);
}

static void failing() {
  std::vector<int> cells(1 << 22);
  reenterable static Try(_range int i, int bad, _global(cells.size()) _from(-2) _own(i) int* a)
      plan_at("loop.cpp", 3) plan_failures({"a.h", 7, "too \"odd\""}, {"b.h", 9, "too large"}) plan_needs(failures)
      plan_device {
#ifdef __GPU__
#line 20 "b.h"
    bool is_small(gpupp_context* gpupp_, int i, int bad) {
      if (i >= bad) gpupp_fail(1);
      return i < bad && __LINE__ == 22;
    }
#endif
  } {
#ifdef __GPU__
#line 40 "a.h"
    if (!is_small(gpupp_, i, bad)) goto failed;
    a[i] = __LINE__ + sizeof __FILE__;
    if (i != -bad) goto done;
  failed:
    gpupp_fail(0);
  done:;
#else
    if (i >= bad) throw std::range_error("too large");
    a[i] = 45;
#endif
  }
  const auto all = range(0, 1 << 22);
  for (const Placement& placement : {whole, halves}) {
    const char* const text = on_host ? "loop.cpp:3: iteration 1500001: the body threw an exception: too large"
                                     : ": b.h:9: iteration 1500001: too large";
    EXPECT(fails_with(text, [&] { Try(placement, all, 1500001, cells.data()); }));
    Try(placement, all, INT_MAX, cells.data());
    EXPECT(cells[0] == 45 && cells.back() == 45);
  }
  EXPECT(fails_with("iteration 4000001: the body threw", [&] { Try(halves, all, 4000001, cells.data()); }));
  EXPECT(on_host || fails_with("a.h:7: iteration 0: too \"odd\"",
                               [&] { Try(whole, range(-2, 9), 2, cells.data() + 2); }));
  reenterable static Throw(_range int i) plan_in_order {
#ifndef __GPU__
    if (i == 6) throw 1;
#endif
  }
  EXPECT(fails_with("iteration 5: the body threw an exception", [&] { Throw(Placement{nullptr, false}, range(1, 9)); }));
}

int main() {
  blobs();
  offsets();
  estimates();
  order();
  failing();
  EXPECT(on_host || (answer_of_device() == 1 && other_answer() == 2));
  return failures;
}
