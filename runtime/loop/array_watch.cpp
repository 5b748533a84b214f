#include <algorithm>
#include <string>
#include <string_view>

#include "gpupp/loop_extent.h"
#include "runtime/data/readable.h"

namespace gpupp::detail {
namespace {

// What the comparisons of one array may read.
constexpr Count first_bytes = 64 << 20;
constexpr Count bytes_for_each_look = 256;

NamedBytes all_bytes(const Extent& extent) {
  return {extent.name, moved(extent.base, extent.first_element * extent.element_bytes),
          extent.base == nullptr ? 0 : (extent.end_element - extent.first_element) * extent.element_bytes};
}

unsigned long long hash_of(const NamedBytes& bytes, bool is_unsure) {
  if (bytes.size <= 0) return 0;
  const auto size = static_cast<std::size_t>(bytes.size);
  if (!is_unsure) return std::hash<std::string_view>{}({reinterpret_cast<const char*>(bytes.begin), size});
  auto* begin = reinterpret_cast<std::byte*>(bytes.begin);
  std::string copy(size, 0);
  read_on_host(begin, size);
  read_what_is_there(reinterpret_cast<std::byte*>(copy.data()), {begin, begin + size});
  return std::hash<std::string>{}(copy);
}

void compare(Site site, const ArrayWatch& watch, const Extent& now, bool with_elements) {
  const NamedBytes bytes = all_bytes(now);
  if (bytes.begin != watch.bytes.begin || bytes.size != watch.bytes.size ||
      (with_elements && hash_of(bytes, now.is_unsure) != watch.hash))
    fail_loop(site, "the loop's header changes '%s', which the body uses; fill it before the loop", now.name);
}

bool touches(const HandedBytes& bytes, const NamedBytes& array) {
  const unsigned long first = number_of(array.begin), end = first + array.size,
                      begin = number_of(bytes.begin);
  // A pointer at the array's end may just have written its last element.
  return bytes.size == 0 ? first <= begin && begin <= end : first < begin + bytes.size && begin < end;
}

}  // namespace

bool look_at(Site site, ArrayWatch& watch, const Extent& now, bool is_exposed,
             std::initializer_list<HandedBytes> handed) {
  const Count look = watch.looks++;
  if (look == 0) {
    watch.bytes = all_bytes(now);
    watch.hash = hash_of(watch.bytes, now.is_unsure);
    return true;
  }
  const NamedBytes& array = watch.bytes;
  const bool may_change = is_exposed || std::ranges::any_of(handed, [&](const HandedBytes& bytes) {
                            return touches(bytes, array);
                          });
  const bool is_cheap = array.size <= bytes_for_each_look + first_bytes / look;
  compare(site, watch, now, may_change || is_cheap);
  return is_cheap || !may_change;
}

void check_unchanged(Site site, const ArrayWatch& watch, const Extent& now) {
  compare(site, watch, now, true);
}

}  // namespace gpupp::detail
