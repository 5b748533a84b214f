#include "runtime/data/readable_pages.h"

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <fstream>
#include <string>

#include "gpupp/launch.h"
#include "gpupp/resident.h"

namespace gpupp::detail {

/// The system's list of mappings costs about as much as this many probes.
constexpr std::size_t probes_before_list = 128;

// Only ordinary memory counts: a page of a file or a driver can fault though its mapping is readable.
void ReadablePages::read_mappings() {
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line);) {
    const bool is_ordinary = line.ends_with("[heap]") || line.ends_with("[stack]") ||
                             line.find_first_of("/[") == std::string::npos;
    Mapping mapping;
    char permission = 0;
    if (is_ordinary &&  // NOLINTNEXTLINE(cert-err34-c)
        std::sscanf(line.c_str(), "%" SCNx64 "-%" SCNx64 " %c", &mapping.begin, &mapping.end, &permission) ==
            3 &&
        permission == 'r' && (mappings_.empty() || mappings_.back().end <= mapping.begin))
      mappings_.push_back(mapping);
  }
}

bool ReadablePages::probe(Word page) {
  if (present_.contains(page)) return true;
  if (missing_.contains(page)) return false;
  const auto* first = reinterpret_cast<const void*>(page);  // NOLINT(performance-no-int-to-ptr)
  read_on_host(first, smallest_page);
  char byte = 0;
  const bool is_present = read_cautiously(&byte, first, 1);
  (is_present ? present_ : missing_).insert(page);
  if (is_present && present_.size() == probes_before_list) read_mappings();
  return is_present;
}

bool ReadablePages::find(Word first, Word bytes) {
  // No process has the last page, which stands for all that lies beyond.
  if (first + bytes < first) return probe(-smallest_page);
  for (Word page = first / smallest_page; page * smallest_page < first + bytes; ++page) {
    const Word address = page * smallest_page;
    const auto mapping = std::ranges::upper_bound(mappings_, address, {}, &Mapping::end);
    if (mapping != mappings_.end() && mapping->holds(address, 1)) {
      latest_ = *mapping;
    } else if (!probe(address)) {
      return false;
    }
    recent_[page % recent_.size()] = page + 1;
  }
  return true;
}

}  // namespace gpupp::detail
