#include "runtime/opencl/copiers.h"

#include <omp.h>
#include <sched.h>

#include <algorithm>
#include <system_error>

#include "runtime/call.h"
#include "runtime/clock.h"
#include "runtime/opencl/device_work.h"
#include "runtime/ranks.h"
#include "runtime/settings.h"
#include "runtime/start/unlisted.h"

namespace gpupp::detail {
namespace {

constexpr int part_count = 32;
constexpr std::size_t cache_line = 64;
/// Below this size a single thread is faster.
constexpr std::size_t least_shared_bytes = 512 << 10;

std::atomic<bool> are_resting = false;

/// Long enough to span a short kernel, since waking up takes longer than a piece does.
double seconds_awake() {
  const auto policy = environment("OMP_WAIT_POLICY");
  return policy == "passive" || policy == "PASSIVE" ? 0 : 5e-3;
}

/// Under OMP_PROC_BIND a new thread inherits the one place of the thread that starts it.
void use_all_places() {
  cpu_set_t cores;
  CPU_ZERO(&cores);
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> ids(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, ids.data());
    for (const int id : ids) CPU_SET(id, &cores);
  }
  if (CPU_COUNT(&cores) > 0) unlisted().sched_setaffinity(0, sizeof cores, &cores);
}

}  // namespace

Copiers::~Copiers() {
  {
    const std::lock_guard lock(mutex_);
    is_closing_ = true;
  }
  alarm_.notify_all();
  for (std::thread& helper : helpers_) helper.join();
}

void Copiers::rest() { are_resting = true; }

// A helper that misses this only misses the job.
void Copiers::wake_one() {
  if (sleepers_ > 0) alarm_.notify_one();
}

// Each thread starts at the same part every time, so that a repeated copy finds its bytes in that core's
// cache.
void Copiers::take_parts(int thread) {
  const int first = thread * part_count / threads_;
  for (int step = 0; step < part_count; ++step) {
    const int part = (first + step) % part_count;
    const std::uint32_t bit = 1U << part;
    if ((untaken_ & bit) == 0 || (untaken_.fetch_and(~bit) & bit) == 0) continue;
    const std::size_t size = parts(parts(job_.bytes, part_count), cache_line) * cache_line;
    job_.call(job_.closure, part * size, std::min(size, job_.bytes - part * size));
    --unfinished_;
  }
}

void Copiers::help(int thread) {
  const DeviceWork work;
  use_all_places();
  const double patience = seconds_awake();
  Stopwatch idle;
  for (long seen = 0; !is_closing_;) {
    if (const long latest = jobs_; latest != seen) {
      seen = latest;
      // Helpers wake each other, so that the caller pays for one.
      wake_one();
      wake_one();
      take_parts(thread);
      idle = {};
    } else if (idle.seconds() < patience && !are_resting) {
      // Whoever else wants this core gets it now, and not in the middle of a part.
      std::this_thread::yield();
      constexpr double seconds_between_yields = 30e-6;
      for (const Stopwatch watch; jobs_ == seen && watch.seconds() < seconds_between_yields;) continue;
    } else {
      std::unique_lock lock(mutex_);
      ++sleepers_;
      alarm_.wait(lock, [&] { return is_closing_ || jobs_ != seen; });
      --sleepers_;
    }
  }
}

void Copiers::run(const Job& job) {
  if (job.bytes < least_shared_bytes) return job.call(job.closure, 0, job.bytes);
  if (jobs_ == 0) threads_ = std::min(host_threads(), part_count);
  try {
    for (int thread = 1; jobs_ == 0 && thread < threads_; ++thread)
      helpers_.emplace_back(&Copiers::help, this, thread);
  } catch (const std::system_error&) {
    // Fewer helpers will do.
  }
  are_resting = false;
  job_ = job;
  unfinished_ = part_count;
  untaken_ = ~0U;
  ++jobs_;
  wake_one();
  take_parts(0);
  // To yield at once would give a busy neighbour a whole time slice, and a part takes microseconds.
  constexpr double longest_part_seconds = 200e-6;
  for (const Stopwatch watch; unfinished_ > 0;)
    if (watch.seconds() > longest_part_seconds) std::this_thread::yield();
}

}  // namespace gpupp::detail
