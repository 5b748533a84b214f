#include "runtime/data/readable.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <system_error>

#include "runtime/data/addresses.h"
#include "runtime/data/memory_map.h"
#include "runtime/start/unlisted.h"

namespace gpupp::detail {
namespace {

constexpr std::uintptr_t page = smallest_page;

class Pipe {
 public:
  Pipe() {
    if (pipe2(ends_.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "pipe2");
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    for (const int end : ends_) unlisted().close(end);
  }

  /// At most a page, which always fits. A sanitizer would object to write(), and not to the bare call.
  bool pass(std::byte* to, std::uintptr_t from, std::size_t bytes) const {
    const auto wanted = static_cast<long>(bytes);
    return unlisted().syscall(SYS_write, ends_[1], from, bytes) == wanted &&
           read(ends_[0], to, bytes) == wanted;
  }

 private:
  std::array<int, 2> ends_{};
};

std::size_t read_through_pipe(std::byte* to, std::span<const iovec> sources) {
  const Pipe pipe;
  std::size_t done = 0;
  for (const iovec& source : sources) {
    for (std::size_t at = 0; at < source.iov_len;) {
      const std::uintptr_t from = address(source.iov_base) + at;
      const std::size_t bytes = std::min(page - from % page, source.iov_len - at);
      if (!pipe.pass(to + done, from, bytes)) return done;
      at += bytes;
      done += bytes;
    }
  }
  return done;
}

/// How many of `most` pages in a row can be read, from the one at `first` on, upwards or downwards.
std::uintptr_t readable_pages(std::uintptr_t first, std::uintptr_t most, bool upwards) {
  std::vector<iovec> probes;
  std::array<std::byte, IOV_MAX> sink{};
  for (std::uintptr_t found = 0; found < most; found += probes.size()) {
    probes.resize(std::min<std::uintptr_t>(most - found, IOV_MAX));
    for (std::uintptr_t at = 0; at < probes.size(); ++at)
      probes[at] = {pointer_to(upwards ? first + (found + at) * page : first - (found + at) * page), 1};
    const std::size_t read = read_until_fault(sink.data(), probes);
    if (read < probes.size()) return found + read;
  }
  return most;
}

/// The readable part of [begin, end) around `at`, which lies in it.
Bytes stretch_at(std::uintptr_t at, std::uintptr_t begin, std::uintptr_t end) {
  const std::uintptr_t own = at / page;
  const std::uintptr_t above = readable_pages(at, (end - 1) / page - own + 1, true);
  if (above == 0) return {};
  const std::uintptr_t below = readable_pages(at - page, own - begin / page, false);
  return {pointer_to(std::max(begin, (own - below) * page)), pointer_to(std::min(end, (own + above) * page))};
}

/// An extent can have more pages than could be tried, so this asks where the mappings are.
Bytes first_stretch(std::uintptr_t begin, std::uintptr_t end) {
  for (const MapEntry& entry : memory_map())
    if (entry.is_readable() && entry.begin < end && entry.end > begin)
      if (const Bytes found = stretch_at(std::max(entry.begin, begin), begin, end); found.size() > 0)
        return found;
  return {};
}

}  // namespace

std::size_t read_until_fault(void* to, std::span<const iovec> sources) {
  iovec whole{to, 0};
  for (const iovec& source : sources) whole.iov_len += source.iov_len;
  const ssize_t bytes = process_vm_readv(getpid(), &whole, 1, sources.data(), sources.size(), 0);
  if (bytes >= 0 || errno == EFAULT) return std::max<ssize_t>(bytes, 0);
  // Some containers forbid the call.
  return read_through_pipe(static_cast<std::byte*>(to), sources);
}

bool read_cautiously(void* to, const void* from, std::size_t bytes) {
  // One call moves less than 2 GB.
  constexpr std::size_t most = 1 << 30;
  for (std::size_t at = 0; at < bytes; at += most) {
    const iovec source{pointer_to(address(from) + at), std::min(most, bytes - at)};
    if (read_until_fault(static_cast<std::byte*>(to) + at, {&source, 1}) != source.iov_len) return false;
  }
  return true;
}

void read_what_is_there(std::byte* to, Bytes from) {
  if (read_cautiously(to, from.begin, from.size())) return;
  for (std::size_t at = 0; at < from.size();) {
    const std::size_t bytes = std::min(page - address(from.begin + at) % page, from.size() - at);
    read_cautiously(to + at, from.begin + at, bytes);
    at += bytes;
  }
}

Bytes readable_part(Bytes extent, const void* pointer) {
  if (extent.size() == 0) return {};
  const std::uintptr_t begin = address(extent.begin);
  const std::uintptr_t end = address(extent.end);
  // The pointer may be the end of its array.
  for (const std::uintptr_t at : {address(pointer), address(pointer) - 1})
    if (const Bytes found = stretch_at(std::clamp(at, begin, end - 1), begin, end); found.size() > 0)
      return found;
  return first_stretch(begin, end);
}

}  // namespace gpupp::detail
