#include "runtime/opencl/failure_log.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "runtime/item_failure.h"
#include "runtime/needs.h"
#include "runtime/opencl/session.h"

namespace gpupp::detail {
namespace {

/// As in kernels/frame.cl.
constexpr Count items_a_word = Count{1} << 31;

}  // namespace

int FailureLog::sites(const Procedure& procedure) {
  return can_fail(procedure) ? procedure.failures.size + 1 : 0;
}

std::size_t FailureLog::bytes(const Call& call) {
  return parts(call.launch.items, items_a_word) * sites(call.procedure) * sizeof(cl_uint);
}

void FailureLog::grow(Page& page, std::size_t bytes, int queue) {
  if (page.copy != nullptr)
    session_.commands().send("clEnqueueUnmapMemObject", clEnqueueUnmapMemObject, session_.queue(queue),
                             page.pinned.get(), page.copy);
  page = {};
  page.words = session_.allocate(bytes);
  page.pinned = create<Memory>("clCreateBuffer", clCreateBuffer, session_.context(), CL_MEM_ALLOC_HOST_PTR,
                               bytes, nullptr);
  page.copy = static_cast<cl_uint*>(create<void*>("clEnqueueMapBuffer", clEnqueueMapBuffer,
                                                  session_.queue(queue), page.pinned.get(), CL_TRUE,
                                                  CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, nullptr, nullptr));
  page.bytes = bytes;
}

cl_mem FailureLog::buffer(const Call& call, int queue) {
  constexpr std::size_t least_bytes = 4096;
  pages_.resize(Session::queue_count);
  Page& page = pages_[queue];
  if (page.bytes < bytes(call)) grow(page, std::max(bytes(call), least_bytes), queue);
  const cl_uint zero = 0;
  if (!std::exchange(page.is_zero, false))
    session_.commands().send("clEnqueueFillBuffer", clEnqueueFillBuffer, session_.queue(queue),
                             page.words.get(), &zero, sizeof zero, 0, page.bytes);
  return page.words.get();
}

void FailureLog::fetch(const Call& call, int queue) {
  const Page& page = pages_[queue];
  session_.commands().send("clEnqueueReadBuffer", clEnqueueReadBuffer, session_.queue(queue),
                           page.words.get(), CL_FALSE, 0, bytes(call), page.copy);
}

void FailureLog::report(const Call& call, int queues) {
  const int width = sites(call.procedure);
  const auto words = static_cast<Count>(bytes(call) / sizeof(cl_uint));
  std::optional<std::pair<Count, int>> lowest;
  for (int queue = 0; queue < queues; ++queue) {
    Page& page = pages_[queue];
    page.is_zero = true;
    for (Count at = 0; at < words; ++at) {
      if (page.copy[at] == 0) continue;
      page.is_zero = false;
      const std::pair found(at / width * items_a_word + ~page.copy[at], static_cast<int>(at % width));
      if (!lowest || found < *lowest) lowest = found;
    }
  }
  if (!lowest) return;
  const auto [item, site] = *lowest;
  if (site >= call.procedure.failures.size) throw Failure("iteration " + std::to_string(item) + " failed");
  throw ItemFailure(call.procedure.failures[site], item);
}

}  // namespace gpupp::detail
