#include "runtime/data/memory_map.h"

#include <fstream>

namespace gpupp::detail {

std::vector<MapEntry> memory_map() {
  std::ifstream maps("/proc/self/maps");
  maps.imbue(std::locale::classic());
  std::vector<MapEntry> entries;
  MapEntry entry;
  char dash = 0;
  std::string offset, device, inode;
  while (maps >> std::hex >> entry.begin >> dash >> entry.end >> entry.access >> offset >> device >> inode &&
         std::getline(maps, entry.name)) {
    entry.name.erase(0, entry.name.find_first_not_of(' '));
    entries.push_back(entry);
  }
  return entries;
}

}  // namespace gpupp::detail
