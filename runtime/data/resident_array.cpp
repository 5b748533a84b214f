#include "runtime/data/resident_array.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "runtime/data/changes.h"
#include "runtime/data/regions.h"
#include "runtime/failure.h"
#include "runtime/opencl/courier.h"
#include "runtime/process.h"

namespace gpupp::detail {
namespace {

/// A fault opens this much, and each further one twice as much as the one before. So a look at one element is
/// cheap, and a pass over all takes few faults.
constexpr std::size_t first_window = 16 << 10;
constexpr int most_doublings = 14;

/// What malloc may add to a mapping beyond whole pages: its header and the alignment.
constexpr std::size_t most_overhead = 32;

Bytes page_at(std::byte* address) { return pages_around({address, address + 1}); }

void require_access(Bytes pages, PageAccess access) {
  if (!set_access(pages, access)) throw Failure(std::string("mprotect failed: ") + std::strerror(errno));
}

}  // namespace

// A frame that has ended becomes part of later ones, and no signal can be delivered on a closed stack.
ResidentArray::ResidentArray(Bytes bytes, std::size_t capacity)
    : bytes_(bytes),
      reach_(bytes),
      capacity_(capacity),
      can_guard_(pages_within(bytes).size() > 0 && !is_on_own_stack(bytes)) {}

ResidentArray::~ResidentArray() {
  drop_lost_guards(reach_);
  for (const Bytes pages : guarded_.present(reach_)) set_access(pages, PageAccess::write);
  stop_watching(*this);
  if (is_forked_from_drivers()) static_cast<void>(buffer_.release());
}

std::byte* ResidentArray::origin() const { return aligned_origin(bytes_); }

Transfer ResidentArray::transfer(Bytes part, std::byte* host) const {
  return {buffer_.get(), static_cast<std::size_t>(part.begin - origin()), host, part.size()};
}

std::byte* ResidentArray::mirror_of(Bytes part) {
  if (!mirror_) mirror_.emplace(bytes_.size());
  return mirror_->bytes().begin + (part.begin - bytes_.begin);
}

/// The pages at the ends can be closed only if nobody else has data there.
void ResidentArray::survey() {
  is_surveyed_ = true;
  can_guard_ = can_guard_ && can_close_pages() && private_pages(PageAccess::write).contains(bytes_);
  const Bytes mapping = can_guard_ ? own_mapping_of(bytes_.begin) : Bytes{};
  if (mapping.size() == 0 || !mapping.contains(bytes_)) return;
  mapping_ = mapping;
  reach_.begin = mapping.begin;
  if (capacity_ > 0 &&
      pages_around({bytes_.begin, bytes_.begin + capacity_ + most_overhead}).contains(mapping))
    reach_.end = pages_around(bytes_).end;
}

/// free() reads malloc's header, so it cannot happen unseen while that page is closed.
bool ResidentArray::is_sealed() const {
  return mapping_.size() > 0 && closed_.contains(page_at(mapping_.begin));
}

bool ResidentArray::has_own_mapping() {
  if (mapping_.size() == 0) return false;
  if (is_sealed() || own_mapping_of(bytes_.begin).end == mapping_.end) return true;
  mapping_ = {};
  is_freed_ = true;
  return false;
}

/// Memory that has gone back to the system has lost its guards, and may be somebody else's by now. It goes
/// from the top down, so the last page tells.
void ResidentArray::drop_lost_guards(Bytes part) {
  if (is_sealed() || !guarded_.overlaps(part)) return;
  const bool has_lost_mapping = mapping_.size() > 0 && !has_own_mapping();
  const Bytes last = guarded_.present(pages_around(part)).back();
  if (!has_lost_mapping && is_mapped(last) && !is_last_writable(last)) return;

  const Bytes left = has_lost_mapping ? own_mapping_of(bytes_.begin) : reach_;
  const ByteSet still_closed = private_pages(PageAccess::none);
  const ByteSet still_guarded = private_pages(PageAccess::read);
  ByteSet closed;
  for (const Bytes pages : closed_.present(left))
    for (const Bytes kept : still_closed.present(pages)) closed.add(kept);
  ByteSet guarded = closed;
  for (const Bytes pages : guarded_.present(left))
    for (const Bytes readable : closed_.missing(pages))
      for (const Bytes kept : still_guarded.present(readable)) guarded.add(kept);
  closed_ = std::move(closed);
  guarded_ = std::move(guarded);
}

void ResidentArray::send(Session& session, Bytes pages) {
  const Bytes part = common_bytes(pages, bytes_);
  mirrored_.remove(part);
  session.staging().upload(session.queue(), transfer(part, part.begin));
  session.finish();
}

/// The guard comes first, so that another thread's write is either copied or seen.
void ResidentArray::guard(Session& session, Bytes pages) {
  watch_pages(reach_, *this);
  if (!set_access(pages, PageAccess::read)) {
    set_access(pages, PageAccess::write);
    return;
  }
  try {
    send(session, pages);
  } catch (...) {
    set_access(pages, PageAccess::write);
    throw;
  }
  guarded_.add(pages);
  faults_ = 0;
}

/// A change of access takes time for each page. This makes one, where guard() and close() make two.
void ResidentArray::hand_over(Session& session, Bytes pages) {
  watch_pages(reach_, *this);
  send(session, pages);
  if (!set_access(pages, PageAccess::none)) {
    set_access(pages, PageAccess::write);
    return;
  }
  guarded_.add(pages);
  closed_.add(pages);
  faults_ = 0;
}

void ResidentArray::compare(Session& session, Bytes loose) {
  std::byte* mirror = mirror_of(loose);
  if (mirrored_.contains(loose) && std::memcmp(mirror, loose.begin, loose.size()) == 0) return;
  mirrored_.remove(loose);
  std::memcpy(mirror, loose.begin, loose.size());
  session.staging().upload(session.queue(), transfer(loose, mirror));
  session.finish();
  mirrored_.add(loose);
}

void ResidentArray::lend(Session& session, Bytes part) { take(session, part, PageAccess::read); }

void ResidentArray::take(Session& session, Bytes part, PageAccess left_to_host) {
  const PageLock lock;
  if (device_ == nullptr) {
    buffer_ = session.allocate(bytes_.end - origin());
    device_ = &session.device();
    queue_ = session.backlog().queue();
  }
  owed_.clear();  // A call that failed may have left some.
  drop_lost_guards(part);
  if (guarded_.contains(part)) return;
  if (!is_surveyed_) survey();
  if (can_guard_) {
    const bool is_alone = has_own_mapping();
    const Bytes claim = pages_within(is_alone ? common_bytes(pages_around(part), reach_) : part);
    if (!guarded_.contains(claim)) drop_lost_guards(reach_);
    const auto protect = left_to_host == PageAccess::none ? &ResidentArray::hand_over : &ResidentArray::guard;
    if (is_alone && guarded_.empty() && claim.begin != mapping_.begin)
      (this->*protect)(session, page_at(mapping_.begin));
    for (const Bytes pages : guarded_.missing(claim)) (this->*protect)(session, pages);
  }
  for (const Bytes loose : guarded_.missing(part)) compare(session, loose);
}

/// Pages that the system will not close stay readable, so they must be loose.
void ResidentArray::close(Bytes pages) {
  for (const Bytes readable : closed_.missing(pages)) {
    for (const Bytes closing : guarded_.present(readable)) {
      if (set_access(closing, PageAccess::none)) {
        closed_.add(closing);
      } else {
        unguard(closing);
      }
      faults_ = 0;
    }
  }
}

void ResidentArray::note_writes(Bytes part, cl_command_queue queue) {
  const PageLock lock;
  queue_ = queue;
  is_output_ = true;
  if (closed_.contains(part)) return;
  if (closed_.empty() && mapping_.size() > 0) close(page_at(mapping_.begin));
  close(pages_around(part));
  for (const Bytes loose : closed_.missing(part)) {
    mirrored_.remove(loose);
    owed_.add(loose);
  }
}

bool ResidentArray::has_loose_bytes(Bytes part) const {
  const PageLock lock;
  return !guarded_.contains(part);
}

bool ResidentArray::request_owed(Session& session, const std::vector<Event>& kernels) {
  const PageLock lock;
  if (owed_.empty()) return false;
  std::vector<Transfer> transfers;
  for (const Bytes loose : owed_.present(bytes_)) transfers.push_back(transfer(loose, mirror_of(loose)));
  if (session.courier() != nullptr && session.courier()->send(queue_, transfers)) return true;
  for (const Event& kernel : kernels) wait_for(kernel);
  queue_ = session.backlog().queue();  // It is the fastest for small copies.
  for (const Transfer& each : transfers) session.staging().download_staged(queue_, each);
  return true;
}

void ResidentArray::accept_owed() {
  const PageLock lock;
  for (const Bytes loose : std::exchange(owed_, {}).present(bytes_)) {
    copy_changes(loose.begin, mirror_of(loose), loose.size());
    mirrored_.add(loose);
  }
}

void ResidentArray::fetch(Bytes pages, const PageFiller& fill) {
  for (const Bytes closed : closed_.present(pages)) {
    if (device_ == nullptr) throw Failure(drivers_are_lost);
    fill_closed_pages(common_bytes(closed, bytes_), fill);
    closed_.remove(closed);
  }
}

/// Needs nothing that a running loop holds: OpenCL lets threads share a queue.
void ResidentArray::fetch_directly(Bytes pages) {
  fetch(pages, [&](Bytes part, std::byte* to) {
    if (const std::unique_lock idle(device_->mutex, std::try_to_lock); idle) {
      device_->session->backlog().wait();
      if (device_->session->commands().has_failed()) throw Failure("a command has failed on the device");
    }
    check(clEnqueueReadBuffer(queue_, buffer_.get(), CL_TRUE, part.begin - origin(), part.size(), to, 0,
                              nullptr, nullptr),
          "clEnqueueReadBuffer");
  });
}

/// Leaves what is closed.
void ResidentArray::unguard(Bytes pages) {
  for (const Bytes guarded : guarded_.present(pages)) {
    for (const Bytes readable : closed_.missing(guarded)) {
      require_access(readable, PageAccess::write);
      guarded_.remove(readable);
    }
  }
}

bool ResidentArray::open_at(std::byte* address, bool is_fresh) {
  const std::size_t size = first_window << std::min(faults_, most_doublings);
  std::byte* begin = address - reinterpret_cast<std::uintptr_t>(address) % size;
  const Bytes window = pages_around({begin, begin + size});
  const Bytes page = page_at(address);
  drop_lost_guards(window);
  if (!guarded_.contains(page)) return false;
  if (closed_.contains(page)) {
    fetch_directly(window);
  } else if (is_fresh) {
    unguard(window);  // It could be read, so this is a write.
  } else {
    return true;
  }
  ++faults_;
  return true;
}

void ResidentArray::allow_reading(Bytes part) {
  if (const PageLock lock; !closed_.overlaps(part)) return;
  std::optional<OpenDevice> session;
  if (device_ != nullptr) session.emplace(*device_);
  const PageLock lock;
  drop_lost_guards(part);
  fetch(pages_around(part), [&](Bytes piece, std::byte* to) {
    Session& open = **session;
    cl_command_queue queue = open.queue();
    try {
      open.staging().download(queue, transfer(piece, to));
      open.finish();
    } catch (...) {
      clFinish(queue);  // While `to` is still there.
      throw;
    }
  });
}

void ResidentArray::allow_writing(Bytes part) {
  allow_reading(part);
  const PageLock lock;
  drop_lost_guards(part);
  unguard(pages_around(part));
}

void ResidentArray::upload(Bytes part) {
  if (device_ == nullptr) return;
  const OpenDevice session(*device_);
  {
    const PageLock lock;
    drop_lost_guards(reach_);
    if ((!has_own_mapping() && is_freed_) || !is_mapped(pages_around(part)))
      throw Failure("the array was freed or has grown; end its gpupp::resident before that");
    unguard(pages_around(part));
  }
  // What loops have written, they are likely to write again.
  take(*session, part, is_output_ ? PageAccess::none : PageAccess::read);
}

void ResidentArray::leave_device() {
  allow_writing(reach_);
  const PageLock lock;
  mirrored_.clear();
  device_ = nullptr;
  buffer_.reset();
}

bool ResidentArray::try_to_fetch_all() noexcept try {
  if (device_ == nullptr || !std::unique_lock(device_->mutex, std::try_to_lock)) return false;
  drop_lost_guards(reach_);
  fetch_directly(reach_);
  return true;
} catch (const std::exception&) {
  return false;  // Whoever needs the pages gets the error.
}

void ResidentArray::abandon_device() {
  drop_lost_guards(reach_);
  unguard(reach_);
  mirrored_.clear();
  can_guard_ = false;
  device_ = nullptr;
}

}  // namespace gpupp::detail
