#include "runtime/opencl/session.h"

#include <algorithm>
#include <exception>
#include <utility>

#include "runtime/failure.h"
#include "runtime/opencl/courier.h"
#include "runtime/opencl/driver_code.h"
#include "runtime/opencl/driver_threads.h"
#include "runtime/process.h"

namespace gpupp::detail {
namespace {

/// In a forked child, a thread that is gone may hold the mutex.
std::mutex& mutex_of(Device& device) {
  if (is_forked_from_drivers()) throw Failure(drivers_are_lost);
  return device.mutex;
}

Context open_context(const Device& device) {
  const std::array<cl_context_properties, 3> properties = {
      CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(device.platform), 0};
  return create<Context>("clCreateContext", clCreateContext, properties.data(), 1, &device.id, nullptr,
                         nullptr);
}

}  // namespace

Session::Session(Device& device)
    : device_(device),
      context_(open_context(device)),
      commands_(!device.fails_at_finish),
      backlog_(context_.get(), device.id, commands_),
      staging_(context_.get(), commands_, !device.shares_host_memory) {
  for (Queue& queue : queues_)
    queue = create<Queue>("clCreateCommandQueue", clCreateCommandQueue, context(), device.id,
                          CL_QUEUE_PROFILING_ENABLE);
}

Session::~Session() = default;

void Session::hire_courier(BuildCounts& counts) {
  if (device_.has_host_buffers && courier_ == nullptr) courier_ = std::make_unique<Courier>(*this, counts);
}

cl_command_queue Session::queue(int number) {
  backlog_.wait();
  return number == 0 && !is_timed_ ? backlog_.queue() : queues_[number].get();
}

void Session::require_room(std::size_t bytes) const {
  if (bytes <= device_.global_bytes) return;
  throw Failure("the data takes " + std::to_string(bytes) + " bytes, but the device has " +
                std::to_string(device_.global_bytes) + " bytes of memory");
}

Memory Session::allocate(std::size_t bytes) {
  if (bytes > device_.max_buffer_bytes)
    throw Failure("an array takes " + std::to_string(bytes) + " bytes, but the device's largest buffer has " +
                  std::to_string(device_.max_buffer_bytes) + " bytes");
  // What earlier launches left behind must not crowd this one out.
  std::size_t kept = bytes;
  for (const Spare& spare : spares_) kept += spare.bytes;
  if (kept > device_.global_bytes / 2) spares_.resize(borrowed_);
  note_setup();
  // An atomic update of a byte swaps the word that holds it.
  const std::size_t words = parts(std::max<std::size_t>(bytes, 1), sizeof(cl_uint));
  return create<Memory>("clCreateBuffer", clCreateBuffer, context(), CL_MEM_READ_WRITE,
                        words * sizeof(cl_uint), nullptr);
}

cl_mem Session::borrow(std::size_t bytes) {
  const auto free = [&] { return spares_.begin() + static_cast<std::ptrdiff_t>(borrowed_); };
  std::sort(free(), spares_.end(), [](const Spare& a, const Spare& b) { return a.bytes < b.bytes; });
  auto fit = std::find_if(free(), spares_.end(), [&](const Spare& spare) { return spare.bytes >= bytes; });
  if (fit == spares_.end()) {
    // The largest that is too small makes way; the slack spares a slowly growing array a new buffer each
    // call.
    if (free() != spares_.end()) spares_.pop_back();
    const std::size_t roomy = bytes < device_.max_buffer_bytes / 4 ? bytes + bytes / 8 : bytes;
    Memory memory = allocate(roomy);
    spares_.push_back({std::move(memory), roomy});
    fit = spares_.end() - 1;
  }
  std::iter_swap(free(), fit);
  return spares_[borrowed_++].memory.get();
}

void Session::write_now(cl_mem buffer, const void* from, std::size_t bytes) {
  commands_.send("clEnqueueWriteBuffer", clEnqueueWriteBuffer, queue(), buffer, CL_TRUE, 0, bytes, from);
}

void Session::read_now(cl_mem buffer, void* to, std::size_t bytes, int queue_number) {
  commands_.send("clEnqueueReadBuffer", clEnqueueReadBuffer, queue(queue_number), buffer, CL_TRUE, 0, bytes,
                 to);
  commands_.verify();
}

cl_mem Session::borrow_zeroed(std::size_t bytes) {
  const cl_uchar zero = 0;
  cl_mem buffer = borrow(bytes);
  commands_.send("clEnqueueFillBuffer", clEnqueueFillBuffer, queue(), buffer, &zero, 1, 0, bytes);
  return buffer;
}

void Session::finish(int queues) {
  staging_.complete();
  for (int number = 0; number < queues; ++number) commands_.finish(queue(number));
}

void Session::note_first_launch() {
  note_setup();
  had_first_launch_ = true;
}

void Session::end_launch(bool failed) noexcept {
  if (std::exchange(had_first_launch_, false)) note_drivers_loaded();
  borrowed_ = 0;
  is_timed_ = true;
  if (!failed) return;
  for (const Queue& queue : queues_) clFinish(queue.get());
  backlog_.abandon();
  staging_.abandon();
  if (courier_ != nullptr) courier_->abandon();
  commands_.abandon();
  spares_.clear();
}

OpenDevice::OpenDevice(Device& device) : lock_(mutex_of(device)), exceptions_(std::uncaught_exceptions()) {
  if (!device.defect.empty()) throw Failure("the device cannot be used: " + device.defect);
  if (device.session == nullptr) {
    const DriverThreads marked;
    device.session = new Session(device);
    note_driver_code(device.id);
  }
  session_ = device.session;
  if (session_->commands().has_failed())
    throw Failure(
        "a command failed on the device earlier, and what it holds is lost; start the program again");
}

OpenDevice::~OpenDevice() { session_->end_launch(std::uncaught_exceptions() > exceptions_); }

}  // namespace gpupp::detail
