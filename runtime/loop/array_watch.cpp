#include <algorithm>
#include <string>
#include <string_view>

#include "gpupp/loop_extent.h"
#include "runtime/data/readable.h"

namespace gpupp::detail {
namespace {

constexpr Count first_looks = 3;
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

}  // namespace

void look_at(Site site, ArrayWatch& watch, const Extent& now, std::initializer_list<Address> pointers) {
  const Count look = watch.looks++;
  if (look == 0) {
    watch.bytes = all_bytes(now);
    watch.hash = hash_of(watch.bytes, now.is_unsure);
    return;
  }
  const Count size = watch.bytes.size;
  const bool is_handed_over = std::ranges::any_of(pointers, [&](Address pointer) {
    return number_of(pointer) - number_of(watch.bytes.begin) < static_cast<unsigned long>(size);
  });
  compare(site, watch, now,
          is_handed_over || look < first_looks + first_bytes / (size + 1) ||
              look % (1 + size / bytes_for_each_look) == 0);
}

void check_unchanged(Site site, const ArrayWatch& watch, const Extent& now) {
  compare(site, watch, now, true);
}

}  // namespace gpupp::detail
