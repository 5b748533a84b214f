#include "runtime/data/pages.h"

#include <fcntl.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <limits>
#include <string>
#include <system_error>

#include "runtime/data/addresses.h"
#include "runtime/data/memory_map.h"
#include "runtime/data/readable.h"
#include "runtime/start/unlisted.h"

namespace gpupp::detail {
namespace {

constexpr std::size_t megabyte = 1 << 20;
// Older headers lack these names.
constexpr int mremap_dont_unmap = 4;        // Linux 5.7.
constexpr int madvise_populate_write = 23;  // Linux 5.14.

std::atomic<unsigned long> changes = 0;

std::size_t page_size() {
  static const std::size_t size = sysconf(_SC_PAGESIZE);
  return size;
}

std::byte* round_down(std::byte* at) { return pointer_to(address(at) & ~(page_size() - 1)); }
std::byte* round_up(std::byte* at) { return round_down(pointer_to(address(at) + page_size() - 1)); }

void require(bool has_worked, const char* call) {
  if (!has_worked) throw std::system_error(errno, std::generic_category(), call);
}

/// As a debugger does, whatever access the pages allow.
bool write_by_force(Bytes to, const std::byte* from) {
  const int memory = open("/proc/self/mem", O_WRONLY | O_CLOEXEC);
  if (memory < 0) return false;
  const ssize_t written = pwrite(memory, from, to.size(), static_cast<off_t>(address(to.begin)));
  unlisted().close(memory);
  return written == static_cast<ssize_t>(to.size());
}

void fill_by_force(Bytes part, const PageFiller& fill) {
  const Mapping buffer(std::min(part.size(), 16 * megabyte));
  for (Bytes piece{part.begin, part.begin}; piece.end != part.end;) {
    piece = {piece.end, piece.end + std::min<std::size_t>(part.end - piece.end, buffer.bytes().size())};
    fill(piece, buffer.bytes().begin);
    require(write_by_force(piece, buffer.bytes().begin), "writing to /proc/self/mem");
  }
  require(set_access(pages_around(part), PageAccess::read), "mprotect");
}

/// A free stretch that starts at the same place in a huge page as `pages`, so that moving them splits none.
std::byte* hint_for_moving(Bytes pages) {
  constexpr std::size_t huge_page = 2 * megabyte;
  const std::uintptr_t room = address(Mapping(pages.size() + huge_page).bytes().begin);
  return pointer_to(room + (address(pages.begin) - room) % huge_page);
}

/// Moves the pages to another address for the time, which copies nothing. Their own address stays mapped and
/// closed. False if the system cannot.
bool fill_elsewhere(Bytes part, const PageFiller& fill) {
  const Bytes pages = pages_around(part);
  const std::size_t size = pages.size();
  const long moved = unlisted().syscall(SYS_mremap, pages.begin, size, size,
                                        MREMAP_MAYMOVE | mremap_dont_unmap, hint_for_moving(pages));
  if (moved == -1) return false;
  const Bytes away{pointer_to(moved), pointer_to(moved) + size};
  const auto move_back = [&](PageAccess access) {
    require(set_access(away, access), "mprotect");
    require(unlisted().syscall(SYS_mremap, away.begin, size, size, MREMAP_MAYMOVE | MREMAP_FIXED,
                               pages.begin) != -1,
            "mremap");
    ++changes;
  };
  try {
    require(set_access(away, PageAccess::write), "mprotect");
    fill(part, away.begin + (part.begin - pages.begin));
  } catch (...) {
    move_back(PageAccess::none);
    throw;
  }
  move_back(PageAccess::read);
  return true;
}

bool is_debugged() {
  const char* preloaded = std::getenv("LD_PRELOAD");
  if (preloaded != nullptr && std::strstr(preloaded, "vgpreload") != nullptr) return true;  // Valgrind.
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word;)
    if (word == "TracerPid:") return status >> word && word != "0";
  return false;
}

Bytes own_stack() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return {};
  void* lowest = nullptr;
  std::size_t size = 0;
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  return {static_cast<std::byte*>(lowest), static_cast<std::byte*>(lowest) + size};
}

}  // namespace

Bytes pages_around(Bytes bytes) {
  return bytes.size() == 0 ? bytes : Bytes{round_down(bytes.begin), round_up(bytes.end)};
}

Bytes pages_within(Bytes bytes) {
  std::byte* begin = round_up(bytes.begin);
  return {begin, std::max(begin, round_down(bytes.end))};
}

Mapping::Mapping(std::size_t bytes) {
  void* first =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  require(first != MAP_FAILED, "mmap");
  bytes_ = {static_cast<std::byte*>(first), static_cast<std::byte*>(first) + bytes};
}

Mapping::~Mapping() { munmap(bytes_.begin, bytes_.size()); }

bool can_close_pages() {
  static const bool can = [] {
    const Mapping trial(page_size());
    const Bytes page = trial.bytes();
    const std::byte one{1};
    return !is_debugged() && is_last_writable(page) && set_access(page, PageAccess::none) &&
           !is_last_writable(page) && is_mapped(page) && write_by_force({page.begin, page.begin + 1}, &one);
  }();
  return can;
}

bool set_access(Bytes pages, PageAccess access) {
  constexpr std::array protections = {PROT_NONE, PROT_READ, PROT_READ | PROT_WRITE};
  const bool has_worked = mprotect(pages.begin, pages.size(), protections.at(static_cast<int>(access))) == 0;
  ++changes;
  return has_worked;
}

unsigned long access_changes() { return changes; }

void fill_closed_pages(Bytes part, const PageFiller& fill) {
  if (part.size() < megabyte || !fill_elsewhere(part, fill)) fill_by_force(part, fill);
}

ByteSet private_pages(PageAccess access) {
  constexpr std::array spellings = {"---p", "r--p", "rw-p"};
  ByteSet pages;
  for (const MapEntry& entry : memory_map())
    if (entry.access == spellings.at(static_cast<int>(access)))
      pages.add({pointer_to(entry.begin), pointer_to(entry.end)});
  return pages;
}

// A sanitizer would object to msync() of freed memory, and not to the bare call.
bool is_mapped(Bytes pages) {
  return unlisted().syscall(SYS_msync, pages.begin, pages.size(), MS_ASYNC) == 0;
}

// The kernel adds 0 to a word, atomically. A futex there may wake early, as any futex may.
bool is_last_writable(Bytes pages) {
  int own = 0;
  return unlisted().syscall(SYS_futex, &own, FUTEX_WAKE_OP_PRIVATE, 0, 0L, pages.end - sizeof own,
                            FUTEX_OP(FUTEX_OP_ADD, 0, FUTEX_OP_CMP_EQ, 1)) >= 0;
}

// The kernel takes the page faults that writing would, and gives an error in place of a signal.
bool is_surely_writable(Bytes bytes) {
  const Bytes pages = pages_around(bytes);
  return madvise(pages.begin, pages.size(), madvise_populate_write) == 0;
}

bool is_on_own_stack(Bytes bytes) {
  thread_local const Bytes stack = own_stack();
  return stack.overlaps(bytes);
}

// Two words stand before the allocation: how far they are from the start of the mapping, and the size from
// there on, in which the bit of value 2 says "mapped".
Bytes own_mapping_of(std::byte* first) {
  std::array<std::size_t, 2> header{};
  std::byte* page = round_down(first);
  const iovec source{page, sizeof header};
  if (page + sizeof header != first || read_until_fault(header.data(), {&source, 1}) != sizeof header)
    return {};
  const auto [offset, size] = header;
  if (offset != 0 || size % page_size() != 2 || size > std::numeric_limits<std::ptrdiff_t>::max()) return {};
  return {page, pointer_to(address(page) + size - 2)};
}

}  // namespace gpupp::detail
