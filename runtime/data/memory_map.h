// The system's list of this process's mappings.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gpupp::detail {

struct MapEntry {
  std::uintptr_t begin = 0;
  std::uintptr_t end = 0;
  std::string access;  ///< As "rw-p".
  std::string name;    ///< A file's path, a word in brackets such as "[heap]", or empty.

  [[nodiscard]] bool is_readable() const { return access.starts_with('r'); }
};

/// By address. Entries may overlap if another thread maps memory meanwhile.
std::vector<MapEntry> memory_map();

}  // namespace gpupp::detail
