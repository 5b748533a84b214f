// Each thread starts on its own stretch of blocks, which stays in its cache from call to call, and then takes
// blocks from the stretches of the others.
#include "runtime/host_run.h"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <cstring>

#include "runtime/ranks.h"

namespace gpupp::detail {
namespace {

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

}  // namespace

std::vector<std::byte> run_on_host(const Call& call, const Folds& folds, ItemRange items) {
  if (items.size() == 0) return {};
  const Count block = block_size(items.size());
  const Count blocks = (items.size() - 1) / block + 1;
  const int threads = blocks > 1 ? host_threads() : 1;
  std::vector<Stretch> stretches(threads);
  for (int thread = 0; thread < threads; ++thread) {
    stretches[thread].next = blocks * thread / threads;
    stretches[thread].end = blocks * (thread + 1) / threads;
  }
  const std::size_t record_size = folds.record_size();
  std::vector<std::byte> records(blocks * record_size);
#pragma omp parallel num_threads(threads)
  {
    std::vector<void*> accumulators(folds.empty() ? 0 : call.size());
    for (int turn = 0; turn < threads; ++turn) {
      Stretch& stretch = stretches[(omp_get_thread_num() + turn) % threads];
      while (stretch.next.load(std::memory_order_relaxed) < stretch.end) {
        const Count taken = stretch.next.fetch_add(1, std::memory_order_relaxed);
        if (taken >= stretch.end) break;
        std::byte* record = records.data() + taken * record_size;
        std::copy(folds.identity().begin(), folds.identity().end(), record);
        for (const Folds::Field& field : folds.fields())
          accumulators[field.parameter] = record + field.offset;
        const Count begin = items.begin + taken * block;
        call.launch.host(call.launch.closure, begin, begin + std::min(block, items.end - begin),
                         accumulators.data());
      }
    }
  }
  return records;
}

}  // namespace gpupp::detail
