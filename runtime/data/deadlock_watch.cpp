#include "runtime/data/deadlock_watch.h"

#include <malloc.h>
#include <semaphore.h>
#include <unwind.h>

#include <atomic>
#include <cstdlib>
#include <thread>

#include "runtime/opencl/device_work.h"
#include "runtime/opencl/driver_code.h"
#include "runtime/opencl/driver_threads.h"

namespace gpupp::detail {
namespace {

/// A touch by the driver often ends well, so it gets some seconds.
constexpr int drivers_patience = 3;
/// fork() and a walk over a large heap hold malloc's locks for a while.
constexpr int mallocs_patience = 10;

sem_t questions;
std::atomic<unsigned long> answers = 0;

[[noreturn]] void answer_for_malloc() {
  for (;;) {
    if (sem_wait(&questions) != 0) continue;
      // This takes the lock of each of glibc's arenas.
#if __GLIBC_PREREQ(2, 33)
    mallinfo2();
#else
    mallinfo();
#endif
    // Another allocator takes its shared lock for a block that this thread has not cached. A larger one
    // would raise glibc's threshold for mapping.
    void* volatile block = std::malloc(64 << 10);
    std::free(block);
    ++answers;
  }
}

/// Whether the fault is in a driver or in work for it. A signal handler of the program's may have interrupted
/// either, so the search ends there.
bool is_in_driver() {
  struct Search {
    int signal_frames = 0;
    bool has_found_driver = false;
  } search;
  const auto visit = [](_Unwind_Context* frame, void* closure) {
    auto& so_far = *static_cast<Search*>(closure);
    int was_interrupted = 0;
    const std::uintptr_t instruction = _Unwind_GetIPInfo(frame, &was_interrupted);
    so_far.signal_frames += was_interrupted;
    if (so_far.signal_frames > 1) return _URC_END_OF_STACK;
    so_far.has_found_driver |= is_driver_code(instruction);
    return _URC_NO_REASON;
  };
  _Unwind_Backtrace(visit, &search);
  return search.has_found_driver || (search.signal_frames <= 1 && DeviceWork::occupies_this_thread());
}

}  // namespace

void DeadlockWatch::start() {
  sem_init(&questions, 0, 0);
  std::thread(answer_for_malloc).detach();
}

bool DeadlockWatch::is_hopeless() {
  const unsigned long latest = answers;
  // This comes first, since the unwinder may need malloc too.
  if (++seconds_ > 1 && latest == mallocs_answers_) return ++seconds_without_malloc_ == mallocs_patience;
  mallocs_answers_ = latest;
  seconds_without_malloc_ = 0;
  sem_post(&questions);
  return seconds_ >= drivers_patience && (DriverThreads::include_this_thread() || is_in_driver());
}

}  // namespace gpupp::detail
