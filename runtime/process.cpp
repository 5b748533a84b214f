#include "runtime/process.h"

#include <pthread.h>
#if __has_include(<sys/single_threaded.h>)
#include <sys/single_threaded.h>
#endif

#include <atomic>
#include <cstdlib>

namespace gpupp::detail {
namespace {

std::atomic<bool> drivers_have_started = false;
std::atomic<bool> drivers_are_closing = false;
std::atomic<bool> parent_had_threads = false;
bool has_lost_drivers = false;
bool has_lost_threads = false;

void before_fork() {
#if __has_include(<sys/single_threaded.h>)
  parent_had_threads = __libc_single_threaded == 0;
#else
  parent_had_threads = true;
#endif
}

void in_child() {
  has_lost_drivers = drivers_have_started;
  has_lost_threads = has_lost_threads || parent_had_threads;
}

// The program's own OpenMP may have started threads before any loop runs.
[[maybe_unused]] const int fork_handlers = pthread_atfork(before_fork, nullptr, in_child);

}  // namespace

Errand& early_start() {
  static Errand& never_destroyed = *new Errand;
  return never_destroyed;
}

void note_drivers_started() { drivers_have_started = true; }

// Registered after the driver's own handlers, this runs before them.
void note_drivers_loaded() {
  std::atexit([] { drivers_are_closing = true; });
}

bool is_forked_from_drivers() { return has_lost_drivers; }
bool can_use_drivers() { return !has_lost_drivers && !drivers_are_closing; }
bool is_forked_from_threads() { return has_lost_threads; }

// On x86, fegetround() misses a mode that was set for SSE alone.
bool rounds_to_nearest() {
  const volatile float one = 1;
  constexpr float tiny = 0x1p-30F;
  const volatile float above = one + tiny;
  const volatile float below = one - tiny;
  return above == below;
}

}  // namespace gpupp::detail
