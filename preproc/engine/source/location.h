#pragma once

#include <cstddef>
#include <cstdint>

namespace gpupp {

/// One byte of one inclusion of a file. Within a file, the next byte has the next number. Locations are the
/// same in every pass. Use SourceManager::is_before() to order two from different files.
using Location = std::uint64_t;
inline constexpr Location no_location = 0;

/// The bytes [begin, end) of one inclusion of a file.
struct Span {
  Location begin = no_location;
  Location end = no_location;

  bool operator==(const Span&) const = default;
};

/// The bytes [begin, end) of some string.
struct Range {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] std::size_t size() const { return end - begin; }
  [[nodiscard]] bool contains(std::size_t offset) const { return begin <= offset && offset < end; }
  bool operator==(const Range&) const = default;
};

}  // namespace gpupp
