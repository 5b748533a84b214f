#include "runtime/data/residents.h"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <exception>
#include <limits>
#include <list>

#include "gpupp/resident.h"
#include "runtime/data/resident_array.h"
#include "runtime/failure.h"
#include "runtime/opencl/courier.h"

namespace gpupp::detail {
namespace {

struct Registry {
  std::mutex mutex;
  std::list<ResidentArray> arrays;
  std::atomic<bool> is_empty = true;
};

Registry& registry() {
  static auto& never_destroyed = *new Registry;
  return never_destroyed;
}

template <class Work>
void with_registry(const Work& work) {
  at_place([] { return "gpupp::resident"; },
           [&] {
             const std::lock_guard lock(registry().mutex);
             work();
           });
}

/// A driver may fork from a thread of its own, which must not wait for the device.
thread_local bool is_users_thread = false;
thread_local bool has_prepared_fork = false;

void before_fork() {
  has_prepared_fork = is_users_thread && registry().mutex.try_lock();
  if (!has_prepared_fork) return;
  PageLock::acquire();
  for (ResidentArray& array : registry().arrays) array.try_to_fetch_all();
}

void after_fork() {
  if (!has_prepared_fork) return;
  PageLock::release();
  registry().mutex.unlock();
}

void in_child() {
  stop_serving_faults();
  if (has_prepared_fork)
    for (ResidentArray& array : registry().arrays) array.abandon_device();
  after_fork();
}

/// exit() ends no keeper on the stack, and what runs later may come after the driver's end.
void before_exit() {
  const std::unique_lock idle(registry().mutex, std::try_to_lock);
  if (!idle) return;
  const PageLock lock;
  for (ResidentArray& array : registry().arrays)
    if (array.try_to_fetch_all()) array.abandon_device();
}

/// Call once a device is open, so that these run before the driver's own.
void add_process_handlers() {
  static std::once_flag once;
  std::call_once(once, [] {
    pthread_atfork(before_fork, after_fork, in_child);
    std::atexit(before_exit);
  });
}

ResidentArray* keep(Bytes bytes, std::size_t capacity) {
  is_users_thread = true;
  for (ResidentArray& array : registry().arrays) {
    if (!array.bytes().overlaps(bytes)) continue;
    if (!array.bytes().contains(bytes))
      throw Failure("the array overlaps a resident array and reaches beyond it");
    ++array.keepers;
    return &array;
  }
  ResidentArray& array = registry().arrays.emplace_back(bytes, capacity);
  registry().is_empty = false;
  return &array;
}

void let_go(ResidentArray* array) {
  if (--array->keepers > 0) return;
  const PageLock lock;
  registry().arrays.remove_if([&](const ResidentArray& other) { return &other == array; });
  registry().is_empty = registry().arrays.empty();
}

}  // namespace

void read_on_host(const void* first, std::size_t bytes) {
  if (registry().is_empty) return;
  auto* begin = static_cast<std::byte*>(const_cast<void*>(first));
  with_registry([&] {
    for (ResidentArray& array : registry().arrays)
      if (const Bytes part = common_bytes(array.reach(), {begin, begin + bytes}); part.size() > 0)
        array.allow_reading(part);
  });
}

Bytes resident_at(const void* pointer) {
  if (registry().is_empty) return {};
  const std::lock_guard lock(registry().mutex);
  for (const ResidentArray& array : registry().arrays)
    if (!std::less<const void*>()(pointer, array.bytes().begin) &&
        std::less<const void*>()(pointer, array.bytes().end))
      return array.bytes();
  return {};
}

Residents::Residents(const std::vector<Region>& regions) : regions_(regions) {
  if (registry().is_empty) return;
  is_users_thread = true;
  lock_ = std::unique_lock(registry().mutex);
  for (ResidentArray& array : registry().arrays) {
    Use use;
    for (const Region& region : regions) {
      if (!array.reach().overlaps(region.bytes)) continue;
      use.array = &array;
      use.is_written |= region.is_written();
      use.is_in_place &= array.bytes().contains(region.bytes);
    }
    if (use.array != nullptr) uses_.push_back(use);
  }
  if (uses_.empty()) lock_.unlock();
}

void Residents::use_host_copy(Use& use) {
  for (const Region& region : regions_) {
    use.array->allow_reading(common_bytes(region.bytes, use.array->reach()));
    for (const Bytes output : region.outputs)
      use.array->allow_writing(common_bytes(output, use.array->reach()));
  }
  use.is_in_place &= !use.is_written;
}

void Residents::prepare_for_host() {
  for (Use& use : uses_) use_host_copy(use);
}

void Residents::prepare_for(Device& device) {
  for (Use& use : uses_) {
    if (!use.is_in_place) {
      use_host_copy(use);
    } else if (use.array->device() == &device) {
      const OpenDevice session(device);
      for (const Region& region : regions_)
        if (use.array->bytes().overlaps(region.bytes)) use.array->lend(*session, region.bytes);
      use.is_lent = true;
    } else if (use.array->device() != nullptr) {
      use.array->leave_device();
    }
  }
}

const Residents::Use* Residents::holder_of(const Region& region) const {
  for (const Use& use : uses_)
    if (use.is_in_place && use.array->bytes().overlaps(region.bytes)) return &use;
  return nullptr;
}

std::optional<ResidentBuffer> Residents::buffer_for(Session& session, const Region& region) {
  const Use* use = holder_of(region);
  if (use == nullptr) return std::nullopt;
  if (!use->is_lent) {
    add_process_handlers();
    use->array->lend(session, region.bytes);
  }
  return ResidentBuffer{use->array->buffer(), use->array->origin()};
}

bool Residents::is_ready(const Region& region) const {
  const Use* use = holder_of(region);
  return use != nullptr && use->is_lent;
}

bool Residents::are_written() const { return std::ranges::any_of(uses_, &Use::is_written_in_place); }

bool Residents::has_loose_output() const {
  for (const Region& region : regions_)
    if (const Use* use = holder_of(region))
      for (const Bytes output : region.outputs)
        if (use->array->has_loose_bytes(output)) return true;
  return false;
}

void Residents::note_device_writes(cl_command_queue queue) {
  for (const Region& region : regions_)
    if (const Use* use = holder_of(region))
      for (const Bytes output : region.outputs) use->array->note_writes(output, queue);
}

void Residents::settle(Session& session, const std::vector<Event>& kernels) {
  bool is_owed = false;
  for (const Use& use : uses_)
    if (use.is_written_in_place()) is_owed |= use.array->request_owed(session, kernels);
  if (!is_owed) return;
  if (session.courier() != nullptr) session.courier()->receive();
  session.staging().complete();
  session.backlog().wait();
  session.commands().verify();
  for (const Use& use : uses_)
    if (use.is_written_in_place()) use.array->accept_owed();
}

}  // namespace gpupp::detail

namespace gpupp {

resident::resident(const void* first, std::size_t count, std::size_t element_size, std::size_t capacity)
    : first_(const_cast<void*>(first)), bytes_(count * element_size) {
  detail::with_registry([&] {
    if (count > std::numeric_limits<std::ptrdiff_t>::max() / element_size)
      throw detail::Failure("the size is negative or overflows");
    if (count == 0) return;
    if (first == nullptr) throw detail::Failure("the array is a null pointer");
    auto* begin = static_cast<std::byte*>(first_);
    array_ = detail::keep({begin, begin + bytes_}, capacity * element_size);
  });
}

resident::~resident() noexcept(false) {
  if (array_ == nullptr) return;
  std::exception_ptr failure;
  try {
    to_host();
  } catch (const error&) {
    failure = std::current_exception();
  }
  detail::with_registry([&] { detail::let_go(array_); });
  if (failure && std::uncaught_exceptions() == 0) std::rethrow_exception(failure);
}

void wait() {
  detail::with_registry([] {
    for (const detail::ResidentArray& array : detail::registry().arrays)
      if (array.device() != nullptr) detail::OpenDevice(*array.device())->backlog().wait();
  });
}

void resident::to_host() {
  if (array_ != nullptr) detail::with_registry([&] { array_->allow_writing(array_->reach()); });
}

void resident::to_device() {
  auto* begin = static_cast<std::byte*>(first_);
  if (array_ != nullptr) detail::with_registry([&] { array_->upload({begin, begin + bytes_}); });
}

}  // namespace gpupp
