#include "runtime/opencl/backlog.h"

#include "runtime/clock.h"
#include "runtime/failure.h"

namespace gpupp::detail {

Backlog::Backlog(cl_context context, cl_device_id device, Commands& commands)
    : commands_(commands),
      queue_(create<Queue>("clCreateCommandQueue", clCreateCommandQueue, context, device, 0)) {}

void Backlog::add(Event kernel, const char* file, int line) {
  entries_.push_back({std::move(kernel), file, line});
  check(clFlush(queue()), "clFlush");
  if (entries_.size() <= 2) return;
  const Stopwatch watch;
  wait_for_oldest();
  if (watch.seconds() > 2 * longest_seconds) ++long_waits_;
}

void Backlog::wait_for_oldest() {
  const Entry& oldest = entries_.front();
  try {
    wait_for(oldest.kernel);
    commands_.verify();
  } catch (const Failure& failure) {
    throw Failure(std::string("the loop at ") + oldest.file + ':' + std::to_string(oldest.line) +
                  ", still running: " + failure.what());
  }
  entries_.pop_front();
}

void Backlog::wait() {
  while (!entries_.empty()) wait_for_oldest();
}

void Backlog::abandon() noexcept {
  clFinish(queue());
  entries_.clear();
}

}  // namespace gpupp::detail
