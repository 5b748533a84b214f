#include "runtime/data/residents.h"

#include <atomic>
#include <exception>
#include <limits>
#include <list>
#include <string_view>

#include "gpupp/resident.h"
#include "runtime/failure.h"
#include "runtime/settings.h"

namespace gpupp::detail {

class ResidentArray {
 public:
  explicit ResidentArray(Bytes host) : bytes(host) { remember_host(); }

  void to_host() {
    if (host_is_current) return;
    const OpenDevice session(*device);
    session->staging().download(session->queue(), transfer(bytes));
    session->finish();
    host_is_current = true;
    remember_host();
  }

  /// The host has written `part`.
  void to_device(Bytes part) {
    if (device != nullptr) {
      const bool is_whole = !device_is_current || part.contains(bytes);
      host_is_current |= is_whole;
      device_is_current = !host_is_current;  // Should the copy fail, one side still counts.
      upload(*OpenDevice(*device), is_whole ? bytes : part);
    }
    remember_host();
  }

  cl_mem on(Session& session) {
    if (device != &session.device()) {
      buffer = session.allocate(bytes.end - origin());
      device = &session.device();
      device_is_current = false;
    }
    if (!device_is_current) {
      session.note_setup();
      upload(session, bytes);
    }
    return buffer.get();
  }

  /// The address that the buffer's first byte stands for.
  [[nodiscard]] std::byte* origin() const { return aligned_origin(bytes); }

  void remember_host() { fingerprint = is_watched ? host_fingerprint() : 0; }
  [[nodiscard]] bool was_written_unannounced() const {
    return is_watched && fingerprint != host_fingerprint();
  }

  Bytes bytes;
  int keepers = 1;
  Device* device = nullptr;
  Memory buffer;
  bool host_is_current = true;
  bool device_is_current = false;

 private:
  void upload(Session& session, Bytes part) {
    session.staging().upload(session.queue(), transfer(part));
    session.finish();
    device_is_current = true;
  }
  [[nodiscard]] Transfer transfer(Bytes part) const {
    return {buffer.get(), static_cast<std::size_t>(part.begin - origin()), part.begin, part.size()};
  }
  [[nodiscard]] std::size_t host_fingerprint() const {
    return std::hash<std::string_view>{}({reinterpret_cast<const char*>(bytes.begin), bytes.size()});
  }

  bool is_watched = check_setting();
  std::size_t fingerprint = 0;
};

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

constexpr const char* unannounced_write =
    " was written on the host without to_device(); call it after each such write";

ResidentArray* keep(Bytes bytes) {
  for (ResidentArray& array : registry().arrays) {
    if (!array.bytes.overlaps(bytes)) continue;
    if (!array.bytes.contains(bytes))
      throw Failure("the array overlaps a resident array and reaches beyond it");
    ++array.keepers;
    return &array;
  }
  registry().is_empty = false;
  return &registry().arrays.emplace_back(bytes);
}

void let_go(ResidentArray* array) {
  if (--array->keepers == 0)
    registry().arrays.remove_if([&](const ResidentArray& other) { return &other == array; });
  registry().is_empty = registry().arrays.empty();
}

void bring_back(ResidentArray& array) {
  if (!array.host_is_current && array.was_written_unannounced())
    throw Failure(std::string("GPUPP_CHECK: the array") + unannounced_write);
  array.to_host();
}

}  // namespace

void read_on_host(const void* first, std::size_t bytes) {
  if (registry().is_empty) return;
  auto* begin = static_cast<std::byte*>(const_cast<void*>(first));
  with_registry([&] {
    for (ResidentArray& array : registry().arrays)
      if (array.bytes.overlaps({begin, begin + bytes})) bring_back(array);
  });
}

Bytes resident_at(const void* pointer) {
  if (registry().is_empty) return {};
  const std::lock_guard lock(registry().mutex);
  for (const ResidentArray& array : registry().arrays)
    if (!std::less<const void*>()(pointer, array.bytes.begin) &&
        std::less<const void*>()(pointer, array.bytes.end))
      return array.bytes;
  return {};
}

Residents::Residents(const std::vector<Region>& regions) {
  if (registry().is_empty) return;
  lock_ = std::unique_lock(registry().mutex);
  for (ResidentArray& array : registry().arrays) {
    Use use;
    for (const Region& region : regions) {
      if (!array.bytes.overlaps(region.bytes)) continue;
      use.parameter = region.parameters[0];
      use.array = &array;
      use.is_written |= region.is_written();
      use.is_in_place &= array.bytes.contains(region.bytes);
    }
    if (use.array != nullptr) uses_.push_back(use);
  }
  if (uses_.empty()) lock_.unlock();
}

Residents::~Residents() {
  for (const Use& use : uses_)
    if (use.is_written && !use.is_in_place) use.array->remember_host();
}

void Residents::check(const Call& call) {
  for (const Use& use : uses_) {
    if (use.array->was_written_unannounced())
      throw Failure(std::string("GPUPP_CHECK: the resident array '") + call.parameter(use.parameter).name +
                    "'" + unannounced_write);
    use.array->to_host();
  }
}

void Residents::use_host_copy(Use& use) {
  use.array->to_host();
  if (!use.is_written) return;
  use.array->device_is_current = false;
  use.is_in_place = false;
}

void Residents::prepare_for_host() {
  for (Use& use : uses_) use_host_copy(use);
}

void Residents::prepare_for(const Device& device) {
  for (Use& use : uses_) {
    if (!use.is_in_place) use_host_copy(use);
    if (use.array->device != &device) use.array->to_host();
  }
}

ResidentArray* Residents::holder_of(const Region& region) const {
  for (const Use& use : uses_)
    if (use.is_in_place && use.array->bytes.contains(region.bytes)) return use.array;
  return nullptr;
}

std::optional<ResidentBuffer> Residents::buffer_for(Session& session, const Region& region) {
  ResidentArray* array = holder_of(region);
  if (array == nullptr) return std::nullopt;
  return ResidentBuffer{array->on(session), array->origin()};
}

bool Residents::is_ready(const Region& region) const {
  const ResidentArray* array = holder_of(region);
  return array != nullptr && array->device_is_current;
}

void Residents::note_device_writes() {
  for (const Use& use : uses_)
    if (use.is_in_place && use.is_written) use.array->host_is_current = false;
}

}  // namespace gpupp::detail

namespace gpupp {

resident::resident(const void* first, std::size_t count, std::size_t element_size)
    : first_(const_cast<void*>(first)), bytes_(count * element_size) {
  detail::with_registry([&] {
    if (count > std::numeric_limits<std::ptrdiff_t>::max() / element_size)
      throw detail::Failure("the size is negative or overflows");
    if (count == 0) return;
    if (first == nullptr) throw detail::Failure("the array is a null pointer");
    auto* begin = static_cast<std::byte*>(first_);
    array_ = detail::keep({begin, begin + bytes_});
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
      if (array.device != nullptr) detail::OpenDevice(*array.device)->backlog().wait();
  });
}

void resident::to_host() {
  if (array_ != nullptr) detail::with_registry([&] { detail::bring_back(*array_); });
}

void resident::to_device() {
  auto* begin = static_cast<std::byte*>(first_);
  if (array_ != nullptr) detail::with_registry([&] { array_->to_device({begin, begin + bytes_}); });
}

}  // namespace gpupp
