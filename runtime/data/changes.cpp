#include "runtime/data/changes.h"

#include <algorithm>
#include <cstring>

#include "runtime/data/addresses.h"

namespace gpupp::detail {
namespace {

/// Calls `store(first, end)` for each longest run of pages of `to` in which the other two differ.
template <class Store>
void for_each_changed_run(const std::byte* to, const std::byte* changed, const std::byte* original,
                          std::size_t bytes, const Store& store) {
  std::size_t first = 0;
  for (std::size_t at = 0, end = 0; at < bytes; at = end) {
    end = std::min(bytes, at + smallest_page - address(to + at) % smallest_page);
    if (std::memcmp(changed + at, original + at, end - at) != 0) continue;
    if (first < at) store(first, at);
    first = end;
  }
  if (first < bytes) store(first, bytes);
}

}  // namespace

void copy_changes(std::byte* to, const std::byte* changed, std::size_t bytes) {
  for_each_changed_run(to, changed, to, bytes, [&](std::size_t first, std::size_t end) {
    std::memcpy(to + first, changed + first, end - first);
  });
}

void merge_changes(std::byte* to, const std::byte* changed, const std::byte* original, std::size_t bytes) {
  for_each_changed_run(to, changed, original, bytes, [&](std::size_t first, std::size_t end) {
    auto* kept = reinterpret_cast<unsigned char*>(to);
    const auto* now = reinterpret_cast<const unsigned char*>(changed);
    const auto* before = reinterpret_cast<const unsigned char*>(original);
#pragma omp simd
    for (std::size_t at = first; at < end; ++at) {
      const unsigned char host = kept[at];
      kept[at] = now[at] != before[at] ? now[at] : host;
    }
  });
}

void store_changes(std::byte* to, const std::byte* changed, const std::byte* original, std::size_t bytes) {
  constexpr std::size_t run = 256;
  std::byte nowhere{};
  for (std::size_t first = 0; first < bytes; first += run) {
    const std::size_t end = std::min(first + run, bytes);
    if (std::memcmp(changed + first, original + first, end - first) == 0) continue;
    for (std::size_t at = first; at < end; ++at)
      *(changed[at] != original[at] ? to + at : &nowhere) = changed[at];
  }
}

}  // namespace gpupp::detail
