// Each thread starts on its own stretch of blocks, which stays in its cache from call to call, and then takes
// blocks from the stretches of the others.
#include "runtime/run/host_run.h"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <exception>
#include <limits>
#include <mutex>
#include <string>

#include "runtime/clock.h"
#include "runtime/item_failure.h"
#include "runtime/opencl/copiers.h"
#include "runtime/output/host_output.h"
#include "runtime/ranks.h"

namespace gpupp::detail {
namespace {

/// About what it costs to start all threads and to wait for them. Less work is done by the caller alone.
constexpr double team_seconds = 20e-6;

struct alignas(64) Stretch {
  std::atomic<Count> next;
  Count end;
};

/// Blocks small enough to even out irregular work, and large enough to hide the cost of taking one.
Count block_size(Count items) {
  constexpr Count most_blocks = 2048;
  constexpr Count worthwhile = 32;
  return std::max({Count{1}, (items - 1) / most_blocks + 1, std::min(worthwhile, items / 128)});
}

/// The rounding mode and the treatment of subnormals. Each thread has its own, and OpenMP passes none on.
class FloatingPointModes {
 public:
  FloatingPointModes() { fegetmode(&modes_); }
  void apply() const { fesetmode(&modes_); }

 private:
  femode_t modes_{};
};

/// Runs items on any number of threads, and keeps the exception of the lowest that throws.
class Items {
 public:
  Items(const Call& call, const Folds& folds) : call_(call), folds_(folds) {}

  /// `accumulators` is the thread's own, and has an entry for each parameter.
  void run(ItemRange items, std::byte* record, std::vector<void*>& accumulators) {
    if (items.begin > failed_item_.load(std::memory_order_relaxed)) return;
    std::copy(folds_.identity().begin(), folds_.identity().end(), record);
    for (const Folds::Field& field : folds_.fields()) accumulators[field.parameter] = record + field.offset;
    try {
      run_host_items(call_, items.begin, items.end, accumulators.data());
    } catch (...) {
      const std::lock_guard lock(mutex_);
      if (items.begin > failed_item_) return;
      failed_item_ = items.begin;
      exception_ = std::current_exception();
    }
  }

  [[nodiscard]] Count failed_item() const { return failed_item_; }

  void report_failure() const {
    if (!exception_) return;
    const std::string iteration = "iteration " + std::to_string(failed_item_);
    try {
      std::rethrow_exception(exception_);
    } catch (const ItemFailure&) {
      throw;
    } catch (const std::exception& cause) {
      pass_on_exception();
      throw Failure(iteration + ": the body threw an exception: " + cause.what());
    } catch (...) {
      pass_on_exception();
      throw Failure(iteration + ": the body threw an exception");
    }
  }

 private:
  void pass_on_exception() const {
    for (const Ending ending : {Ending::exception, Ending::exception_after_stores})
      if (may_end_in(call_.procedure, ending)) throw BodyException(exception_);
  }

  const Call& call_;
  const Folds& folds_;
  std::atomic<Count> failed_item_ = std::numeric_limits<Count>::max();
  std::mutex mutex_;
  std::exception_ptr exception_;
};

/// Gives the sum of the times that the threads worked.
template <class RunBlock>
double share_blocks(ItemRange blocks, int threads, const Call& call, ThreadTallies& tallies,
                    const RunBlock& run_block) {
  std::vector<Stretch> stretches(threads);
  for (int thread = 0; thread < threads; ++thread) {
    stretches[thread].next = blocks.begin + blocks.size() * thread / threads;
    stretches[thread].end = blocks.begin + blocks.size() * (thread + 1) / threads;
  }
  const FloatingPointModes callers_modes;
  double seconds = 0;
#pragma omp parallel num_threads(threads) reduction(+ : seconds)
  {
    const FloatingPointModes own_modes;
    callers_modes.apply();
    std::vector<void*> accumulators(call.size());
    tallies.open(omp_get_thread_num(), accumulators);
    for (int turn = 0; turn < threads; ++turn) {
      Stretch& stretch = stretches[(omp_get_thread_num() + turn) % threads];
      if (stretch.next.load(std::memory_order_relaxed) >= stretch.end) continue;
      const Stopwatch watch;
      for (Count taken = 0; (taken = stretch.next.fetch_add(1, std::memory_order_relaxed)) < stretch.end;)
        run_block(taken, accumulators);
      seconds += watch.seconds();
    }
    own_modes.apply();
  }
  return seconds;
}

}  // namespace

void run_in_order(const Call& call, const Folds& folds, ItemRange items) {
  std::vector<std::byte> record(folds.record_size());
  std::vector<void*> accumulators(call.size());
  Items runner(call, folds);
  runner.run(items, record.data(), accumulators);
  runner.report_failure();
}

std::vector<std::byte> run_on_host(const Call& call, const Folds& folds, ItemRange items,
                                   ThreadTallies& tallies, std::atomic<double>& seconds_an_item) {
  if (items.size() == 0) return {};
  HostOutput output(call.procedure);
  const Count block = tallies.needs_order() || output.needs_order() ? items.size() : block_size(items.size());
  const Count blocks = (items.size() - 1) / block + 1;
  const std::size_t record_size = folds.record_size();
  std::vector<std::byte> records(blocks * record_size);
  Items runner(call, folds);
  const auto run_block = [&](Count number, std::vector<void*>& accumulators) {
    const Count begin = items.begin + number * block;
    const HostOutput::Block printing(output, begin);
    runner.run({begin, begin + std::min(block, items.end - begin)}, records.data() + number * record_size,
               accumulators);
  };
  const int threads = blocks > 1 ? host_threads() : 1;
  tallies.start(threads);
  Count done = 0;
  double seconds = 0;
  if (const double expected = seconds_an_item * static_cast<double>(items.size());
      threads == 1 || (expected > 0 && expected < team_seconds)) {
    std::vector<void*> accumulators(call.size());
    tallies.open(0, accumulators);
    // The call may be heavier than the last.
    for (const Stopwatch watch; done < blocks && (threads == 1 || seconds < 4 * team_seconds);
         seconds = watch.seconds())
      run_block(done++, accumulators);
  }
  if (done < blocks && items.begin == 0) Copiers::rest();  // A split still needs them.
  if (done < blocks) seconds += share_blocks({done, blocks}, threads, call, tallies, run_block);
  seconds_an_item = seconds / static_cast<double>(items.size());
  output.print(runner.failed_item());
  runner.report_failure();
  return records;
}

}  // namespace gpupp::detail
