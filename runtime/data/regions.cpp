#include "runtime/data/regions.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <string>

#include "runtime/failure.h"

namespace gpupp::detail {
namespace {

__extension__ using Wide = __int128;

/// Elements [begin, end), which may reach outside the array.
struct Elements {
  Wide begin = 0;
  Wide end = 0;
  bool is_dense = false;  ///< Each belongs to some item.
  bool is_sliced = false;
};

bool holds(Scalar type, Wide value) {
  return visit_scalar(type, [&]<class T>(T) {
    if constexpr (std::is_integral_v<T>)
      return std::numeric_limits<T>::min() <= value && value <= std::numeric_limits<T>::max();
    return false;
  });
}

/// The rows that an index picks; nothing if any element may be touched.
std::optional<Elements> own_rows(const Call& call, int number, ItemRange items) {
  const int partner = call.parameter(number).partner;
  if (partner < 0 || call.parameter(partner).role != Role::index || call.argument(number).may_stray)
    return std::nullopt;
  const Argument& index = call.argument(partner);
  const bool is_only_index = index.count == call.launch.items;
  if (!is_only_index) items = {0, index.count};
  const Wide first = index.start + Wide{index.step} * items.begin;
  const Wide last = index.start + Wide{index.step} * (items.end - 1);
  const Scalar type = call.parameter(partner).type.scalar;
  const Wide row = call.argument(number).stride;
  if (!holds(type, first) || !holds(type, last) || index.step == 0 || row <= 0) return std::nullopt;
  return Elements{std::min(first, last) * row, (std::max(first, last) + 1) * row,
                  index.step == 1 || index.step == -1, is_only_index};
}

Elements declared_elements(const Call& call, int number) {
  const Argument& argument = call.argument(number);
  if (call.parameter(number).role == Role::local) return {0, Wide{argument.stride} * call.launch.items};
  return {argument.start, Wide{argument.start} + argument.count};
}

Elements global_elements(const Call& call, int number, ItemRange items) {
  const Elements all = declared_elements(call, number);
  const auto rows = own_rows(call, number, items);
  if (!rows) return all;
  // Balancing reads element k of a pivot for item k.
  const bool is_by_item = rows->is_sliced && rows->begin == items.begin && rows->end == items.end;
  return (call.parameter(number).access & pivot) != 0 && !is_by_item ? all : *rows;
}

Bytes bytes_of(const Call& call, int number, Wide begin, Wide end) {
  const Argument& argument = call.argument(number);
  const auto address = [](const void* pointer) { return Wide{reinterpret_cast<std::uintptr_t>(pointer)}; };
  const bool is_limited = argument.is_unsure && !call.limits.empty();
  const Wide lowest = is_limited ? address(call.limits[number].begin) : 0;
  const Wide highest = is_limited ? address(call.limits[number].end) : std::numeric_limits<Count>::max();
  const std::size_t size = call.parameter(number).type.size;
  if (argument.data == nullptr || begin >= end) return {};
  begin = std::max(address(argument.data) + begin * size, lowest);
  end = std::min(address(argument.data) + end * size, highest);
  if (begin >= end) return {};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the pointer need not lie in the array.
  const auto pointer = [](Wide at) { return reinterpret_cast<std::byte*>(static_cast<std::uintptr_t>(at)); };
  return {pointer(begin), pointer(end)};
}

std::string declared_text(const Argument& argument) {
  if (argument.start == 0) return "the " + std::to_string(argument.count) + " elements";
  return "the elements from " + std::to_string(argument.start) + " to " +
         std::to_string(argument.start + argument.count - 1);
}

Region region_of(const Call& call, int number, ItemRange items) {
  const Parameter& parameter = call.parameter(number);
  const Argument& argument = call.argument(number);
  Region region;
  region.parameters = {number};
  if (parameter.role == Role::value) {
    auto* data = static_cast<std::byte*>(argument.data);
    region.bytes = {data + items.begin * argument.stride,
                    data + (items.end - 1) * argument.stride + parameter.type.size};
    region.is_sliced = argument.stride != 0;
    return region;
  }
  Elements elements{Wide{items.begin} * argument.stride, Wide{items.end} * argument.stride, true, true};
  const bool is_overwritten = (parameter.access & overwrites) != 0 && argument.may_overwrite &&
                              !argument.is_unsure && !argument.may_stray;
  if (parameter.role == Role::global) {
    const Elements all = declared_elements(call, number);
    elements = global_elements(call, number, items);
    if (is_overwritten && (elements.begin < all.begin || elements.end > all.end))
      throw Failure(
          "the loop writes outside " + declared_text(argument) + " declared for '" + parameter.name +
          "', at element " +
          std::to_string(static_cast<Count>(elements.begin < all.begin ? elements.begin : elements.end - 1)));
    elements.begin = std::max(elements.begin, all.begin);
    elements.end = std::min(elements.end, all.end);
  }
  region.bytes = bytes_of(call, number, elements.begin, elements.end);
  if (call.may_write(number)) region.outputs = {region.bytes};
  region.is_input = !(is_overwritten && elements.is_dense);
  region.is_unsure = argument.is_unsure;
  region.is_sliced = elements.is_sliced && !region.is_unsure;
  region.has_atomics = (parameter.access & atomics) != 0;
  return region;
}

void absorb(Region& into, const Region& other) {
  into.bytes.end = std::max(into.bytes.end, other.bytes.end, std::less());
  into.parameters.insert(into.parameters.end(), other.parameters.begin(), other.parameters.end());
  for (const Bytes& output : other.outputs) {
    if (!into.outputs.empty() && into.outputs.back().overlaps(output)) {
      into.outputs.back().end = std::max(into.outputs.back().end, output.end, std::less());
    } else {
      into.outputs.push_back(output);
    }
  }
  into.is_input = true;
  into.is_sliced = false;
  into.has_atomics |= other.has_atomics;
  into.is_unsure |= other.is_unsure;
}

std::vector<Region> merged(std::vector<Region> parts) {
  std::erase_if(parts, [](const Region& part) { return part.bytes.size() == 0; });
  std::sort(parts.begin(), parts.end(),
            [](const Region& a, const Region& b) { return std::less()(a.bytes.begin, b.bytes.begin); });
  std::vector<Region> regions;
  for (Region& part : parts) {
    if (!regions.empty() && regions.back().bytes.overlaps(part.bytes)) {
      absorb(regions.back(), part);
    } else {
      regions.push_back(std::move(part));
    }
  }
  return regions;
}

}  // namespace

void check_sizes(const Call& call) {
  for (int number = 0; number < call.size(); ++number) {
    if (!call.is_array(number)) continue;
    const Elements declared = declared_elements(call, number);
    const Wide elements = declared.end - declared.begin;
    const std::size_t element_size = std::max<std::size_t>(call.parameter(number).type.size, 1);
    if (elements < 0 || elements > std::numeric_limits<std::ptrdiff_t>::max() / element_size)
      throw Failure(std::string("the size of '") + call.parameter(number).name +
                    "' is negative or overflows");
  }
}

Bytes declared_bytes(const Call& call, int parameter) {
  if (!call.is_array(parameter)) return region_of(call, parameter, call.items()).bytes;
  const Elements declared = declared_elements(call, parameter);
  return bytes_of(call, parameter, declared.begin, declared.end);
}

bool has_row_for_each_item(const Call& call, int parameter) {
  if (call.parameter(parameter).role == Role::local) return true;
  const auto rows = own_rows(call, parameter, call.items());
  return rows && rows->is_sliced;
}

std::vector<Region> regions_of(const Call& call) {
  std::vector<Region> parts;
  for (int number = 0; number < call.size(); ++number) {
    const bool is_unused = call.is_array(number) && call.parameter(number).access == 0;
    if (call.is_in_memory(number) && !is_unused) parts.push_back(region_of(call, number, call.items()));
  }
  return merged(std::move(parts));
}

Region slice_of(const Call& call, const Region& region, ItemRange items) {
  return region.is_sliced ? region_of(call, region.parameters[0], items) : region;
}

}  // namespace gpupp::detail
