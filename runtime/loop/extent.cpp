#include <algorithm>

#include "gpupp/loop_extent.h"

namespace gpupp::detail {
namespace {

Count rounded_down(Count bytes, Count unit) { return bytes / unit - (bytes % unit < 0 ? 1 : 0); }

Extent with_all_touched(Extent extent) {
  extent.touched_first = extent.written_first = extent.first_element;
  extent.touched_end = extent.written_end = extent.end_element;
  return extent;
}

void narrow_touched(Extent& extent, const Footprint& footprint) {
  extent.touched_first = std::max(extent.first_element, footprint.first);
  extent.touched_end = std::min(extent.end_element, footprint.end);
  extent.written_first = std::max(extent.first_element, footprint.written_first);
  extent.written_end = std::min(extent.end_element, footprint.written_end);
}

bool holds(const Extent& extent, Count first, Count end) {
  return first >= end || (first >= extent.first_element && end <= extent.end_element);
}

void check_sure_part(Site site, const Extent& extent, const Footprint& footprint) {
  if (holds(extent, footprint.sure_first, footprint.sure_end)) return;
  if (footprint.sure_first < extent.first_element) {
    fail_loop(site, "the loop uses %s[%lld], but '%s' starts at %lld; list it as '%s[first:count]'",
              extent.name, footprint.sure_first, extent.name, extent.first_element, extent.name);
  }
  fail_loop(site, "the loop uses %s[%lld], but the size of '%s' is %lld", extent.name, footprint.sure_end - 1,
            extent.name, extent.end_element);
}

NamedBytes bytes_of(const Extent& extent, Count first, Count end) {
  return {extent.name, moved(extent.base, first * extent.element_bytes),
          (end - first) * extent.element_bytes};
}

bool overlap(const NamedBytes& a, const NamedBytes& b) {
  const auto distance = static_cast<Count>(number_of(b.begin) - number_of(a.begin));
  return a.size > 0 && b.size > 0 && distance < a.size && -distance < b.size;
}

void check_pair(Site site, const UsedBytes& copied, const UsedBytes& other) {
  const bool clashes =
      copied.use == Use::variable ||
      (copied.use == Use::header_result && other.use != Use::header && other.use != Use::header_result) ||
      (copied.use < Use::variable && other.use == Use::written_array);
  if (!clashes || copied.object == other.object || !overlap(copied.bytes, other.bytes)) return;
  if (copied.use == Use::header_result) {
    fail_loop(site,
              "the loop's header writes '%s' as '%s', but it runs before the first iteration; fill a "
              "'std::vector' for the loop to read",
              other.bytes.name, copied.bytes.name);
  }
  if (copied.use == Use::header) {
    fail_loop(site, "the loop's header reads '%s', which lies in '%s', an array that the body writes",
              copied.bytes.name, other.bytes.name);
  }
  fail_loop(
      site,
      "'%s' and '%s' are the same memory, which the body writes; copy what it only reads before the loop",
      copied.bytes.name, other.bytes.name);
}

}  // namespace

Extent extent_of(const char* name, Address base, Count element_bytes, Count bytes) {
  return with_all_touched({name, base, element_bytes, 0, bytes / element_bytes});
}

Extent stated_extent(const char* name, Address base, Count element_bytes, Address start, Count bytes,
                     Count existing) {
  const auto shift = static_cast<Count>(number_of(start) - number_of(base));
  return with_all_touched({name, base, element_bytes, rounded_down(shift, element_bytes),
                           -rounded_down(-shift - std::max<Count>(bytes, 0), element_bytes),
                           existing < 0 ? -1 : existing / element_bytes});
}

Extent inferred_extent(Site site, const char* name, Address base, Count element_bytes,
                       const Footprint& footprint) {
  if (!footprint.is_known) {
    fail_loop(site,
              "a subscript of '%s' may wrap around, so its size is unknown; list it, as in 'gpu<%s[n]>'",
              name, name);
  }
  Extent extent{name, base, element_bytes, footprint.first, footprint.end};
  extent.is_unsure = !footprint.is_exact;
  narrow_touched(extent, footprint);
  // What lies beyond the sure part may be a neighbour's.
  if (extent.is_unsure && footprint.sure_first < footprint.sure_end) {
    extent.touched_first = footprint.sure_first;
    extent.touched_end = footprint.sure_end;
  }
  return extent;
}

void settle_extent(Site site, Extent& extent, const Footprint& footprint) {
  check_sure_part(site, extent, footprint);
  if (!footprint.is_known || !holds(extent, footprint.first, footprint.end)) {
    extent.may_stray = extent.existing < 0;
    if (!extent.may_stray) {
      extent.first_element = 0;
      extent.end_element = extent.existing;
      extent = with_all_touched(extent);
    }
  }
  if (footprint.is_known) narrow_touched(extent, footprint);
}

void settle_parts(Site site, Extent& extent, const Footprint& footprint, Count items) {
  check_sure_part(site, extent, footprint);
  extent.may_stray = !footprint.is_known || !holds(extent, footprint.first, footprint.end);
  extent.touched_end = extent.written_end = extent.end_element * items;
}

NamedBytes touched_bytes(const Extent& extent) {
  return bytes_of(extent, extent.touched_first, extent.touched_end);
}

NamedBytes written_bytes(const Extent& extent) {
  return bytes_of(extent, extent.written_first, extent.written_end);
}

void check_apart(Site site, std::initializer_list<UsedBytes> all) {
  for (const UsedBytes& copied : all)
    for (const UsedBytes& other : all) check_pair(site, copied, other);
}

}  // namespace gpupp::detail
