#include "runtime/data/readable_pages.h"

#include <algorithm>

#include "gpupp/launch.h"
#include "gpupp/resident.h"
#include "runtime/data/addresses.h"
#include "runtime/data/memory_map.h"

namespace gpupp::detail {

/// The system's list of mappings costs about as much as this many probes.
constexpr std::size_t probes_before_list = 128;

// Only ordinary memory counts: a page of a file or a driver can fault though its mapping is readable.
void ReadablePages::read_mappings() {
  for (const MapEntry& entry : memory_map()) {
    const bool is_ordinary = entry.name.empty() || entry.name == "[heap]" || entry.name == "[stack]";
    if (is_ordinary && entry.is_readable() && (mappings_.empty() || mappings_.back().end <= entry.begin))
      mappings_.push_back({entry.begin, entry.end});
  }
}

bool ReadablePages::probe(Word page) {
  if (present_.contains(page)) return true;
  if (missing_.contains(page)) return false;
  const void* first = pointer_to(page);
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
