#ifndef GPUPP_RUNTIME_RUN_HOST_RUN_H
#define GPUPP_RUNTIME_RUN_HOST_RUN_H

#include <atomic>
#include <vector>

#include "runtime/call.h"
#include "runtime/fold.h"
#include "runtime/run/thread_tallies.h"

namespace gpupp::detail {

/// Runs `items` on host threads. The result is their fold records, in source order; the blocks that those
/// stand for depend on the item count alone, so any number of threads gives the same bits. Throws a
/// Failure for the lowest item that an exception leaves. `seconds_an_item` is the work that the loop's last
/// such call took, or 0; it is updated.
std::vector<std::byte> run_on_host(const Call& call, const Folds& folds, ItemRange items,
                                   ThreadTallies& tallies, std::atomic<double>& seconds_an_item);

/// Runs `items` on the calling thread, and drops their fold results.
void run_in_order(const Call& call, const Folds& folds, ItemRange items);

}  // namespace gpupp::detail

#endif
