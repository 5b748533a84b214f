// What Linux and its C library can do with, and tell about, pages of the user's memory.
#ifndef GPUPP_RUNTIME_DATA_PAGES_H
#define GPUPP_RUNTIME_DATA_PAGES_H

#include <cstdint>
#include <functional>

#include "runtime/data/byte_set.h"

namespace gpupp::detail {

enum class PageAccess : std::uint8_t { none, read, write };

/// The pages that hold any of `bytes`, and those that hold nothing else.
Bytes pages_around(Bytes bytes);
Bytes pages_within(Bytes bytes);

/// Fresh memory that takes no room until it is used, and does not come from malloc.
class Mapping {
 public:
  /// Throws std::system_error.
  explicit Mapping(std::size_t bytes);
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping();

  [[nodiscard]] Bytes bytes() const { return bytes_; }

 private:
  Bytes bytes_;
};

/// Whether closed pages can be filled, and no debugger would stop at the faults that they cause.
bool can_close_pages();

/// False if the system refuses.
bool set_access(Bytes pages, PageAccess access);

/// Grows after each change of access. Safe in a signal handler.
unsigned long access_changes();

/// Puts the bytes that belong at `part` at `to`.
using PageFiller = std::function<void(Bytes part, std::byte* to)>;

/// Fills `part`, whose pages allow no access, and makes them readable. No thread sees them half filled. After
/// an exception they still allow none.
void fill_closed_pages(Bytes part, const PageFiller& fill);

/// The memory that no other process shares, and that allows exactly `access`.
ByteSet private_pages(PageAccess access);

bool is_mapped(Bytes pages);
/// Whether the last of the pages can be written. It is not changed.
bool is_last_writable(Bytes pages);
/// Whether all can be written, which changes none. Always false before Linux 5.14.
bool is_surely_writable(Bytes bytes);

bool is_on_own_stack(Bytes bytes);

/// The pages that glibc's malloc has mapped for the one allocation at `first`. Empty for any other memory,
/// and if the first page cannot be read.
Bytes own_mapping_of(std::byte* first);

}  // namespace gpupp::detail

#endif
