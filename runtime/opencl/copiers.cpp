#include "runtime/opencl/copiers.h"

#include <omp.h>
#include <sched.h>

#include <algorithm>
#include <system_error>

#include "runtime/call.h"
#include "runtime/clock.h"
#include "runtime/ranks.h"
#include "runtime/settings.h"

namespace gpupp::detail {
namespace {

constexpr std::size_t part_bytes = 64 << 10;
/// Below this size a single thread is faster.
constexpr std::size_t least_shared_bytes = 512 << 10;
/// A piece of the staging ring has parts for no more.
constexpr int most_threads = 32;

/// Long enough to span a short kernel, since waking up takes longer than a piece does.
double seconds_awake() {
  const auto policy = environment("OMP_WAIT_POLICY");
  return policy == "passive" || policy == "PASSIVE" ? 0 : 2e-3;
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
  if (CPU_COUNT(&cores) > 0) sched_setaffinity(0, sizeof cores, &cores);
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

// A helper that misses this only misses the job.
void Copiers::wake_one() {
  if (sleepers_ > 0) alarm_.notify_one();
}

void Copiers::take_parts() {
  while (untaken_ > 0) {
    const long left = untaken_--;
    if (left <= 0) return;
    const std::size_t offset = (parts(job_.bytes, part_bytes) - left) * part_bytes;
    job_.call(job_.closure, offset, std::min(part_bytes, job_.bytes - offset));
    --unfinished_;
  }
}

void Copiers::help() {
  use_all_places();
  const double patience = seconds_awake();
  Stopwatch idle;
  for (long seen = 0; !is_closing_;) {
    if (const long latest = jobs_; latest != seen) {
      seen = latest;
      // Helpers wake each other, so that the caller pays for one.
      wake_one();
      wake_one();
      take_parts();
      idle = {};
    } else if (idle.seconds() < patience) {
      // Whoever else wants this core gets it now, and not in the middle of a part.
      std::this_thread::yield();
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
  try {
    for (int thread = 1; jobs_ == 0 && thread < std::min(host_threads(), most_threads); ++thread)
      helpers_.emplace_back(&Copiers::help, this);
  } catch (const std::system_error&) {
    // Fewer helpers will do.
  }
  job_ = job;
  unfinished_ = static_cast<long>(parts(job.bytes, part_bytes));
  untaken_ = unfinished_.load();
  ++jobs_;
  wake_one();
  take_parts();
  // To yield at once would give a busy neighbour a whole time slice, and a part takes microseconds.
  constexpr double longest_part_seconds = 200e-6;
  for (const Stopwatch watch; unfinished_ > 0;)
    if (watch.seconds() > longest_part_seconds) std::this_thread::yield();
}

}  // namespace gpupp::detail
