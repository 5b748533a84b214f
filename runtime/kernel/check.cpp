#include "runtime/kernel/check.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "runtime/data/regions.h"
#include "runtime/failure.h"
#include "runtime/needs.h"

namespace gpupp::detail {
namespace {

// These mirror runtime/kernels/watch.cl.
struct Extent {
  cl_long begin = -1;
  cl_long end = -1;
  cl_long item_bytes = 0;
};

struct Finding {
  cl_int is_claimed;
  cl_int is_outside;
  cl_int parameter;
  cl_int access;
  cl_int other_access;
  cl_uint other_signature;
  cl_long item;
  cl_long offset;
  cl_int line;
  std::array<char, 260> file;
};

constexpr std::size_t shadow_bytes = 3 * sizeof(cl_uint);
constexpr cl_uint several = 0xffffffff;
constexpr std::array verbs = {"reads", "writes", "atomically updates"};

struct Arena {
  std::vector<Region> regions;
  std::vector<std::size_t> offsets;  ///< Of the regions.
  std::vector<Extent> extents;       ///< Of the parameters.
  std::vector<cl_long> origins;      ///< Where each parameter's element 0 would lie.
  std::size_t bytes = 0;
  cl_uint grain = sizeof(cl_ulong);  ///< No access is finer.
};

Arena arrange(const Call& call) {
  constexpr std::size_t alignment = 128;
  Arena arena{
      declared_regions_of(call), {}, std::vector<Extent>(call.size()), std::vector<cl_long>(call.size())};
  std::size_t gap = 4096;
  for (const Parameter& parameter : call.procedure.parameters) gap = std::max(gap, parameter.type.size);
  const auto place = [&](Bytes bytes) {
    const std::size_t offset = parts(arena.bytes + gap, alignment) * alignment +
                               reinterpret_cast<std::uintptr_t>(bytes.begin) % alignment;
    arena.bytes = offset + bytes.size();
    return offset;
  };
  for (const Region& region : arena.regions) {
    arena.offsets.push_back(place(region.bytes));
    for (const int number : region.parameters) {
      const Bytes bytes = declared_bytes(call, number);
      const auto begin = static_cast<cl_long>(arena.offsets.back()) + (bytes.begin - region.bytes.begin);
      arena.extents[number] = {begin, begin + static_cast<cl_long>(bytes.size())};
      arena.origins[number] = begin + (static_cast<std::byte*>(call.argument(number).data) - bytes.begin);
    }
  }
  for (int number = 0; number < call.size(); ++number) {
    if (!call.is_array(number)) continue;
    const Parameter& parameter = call.parameter(number);
    Extent& extent = arena.extents[number];
    if (extent.begin < 0) arena.origins[number] = extent.begin = extent.end = static_cast<cl_long>(place({}));
    if (parameter.role == Role::local) extent.item_bytes = (extent.end - extent.begin) / call.launch.items;
    arena.grain =
        std::gcd<cl_uint>(arena.grain, parameter.type.scalar == Scalar::none ? 1 : parameter.type.size);
  }
  arena.bytes += gap;
  return arena;
}

std::string describe(const Call& call, const Arena& arena, const Finding& finding) {
  const Parameter& parameter = call.parameter(finding.parameter);
  const Extent& extent = arena.extents[finding.parameter];
  const auto size = static_cast<cl_long>(parameter.type.size);
  const cl_long bytes = finding.offset - arena.origins[finding.parameter] - finding.item * extent.item_bytes;
  const cl_long element = (bytes < 0 ? bytes - size + 1 : bytes) / size;
  const std::string text = "GPUPP_CHECK: " + std::string(finding.file.data()) + ':' +
                           std::to_string(finding.line) + ": iteration " + std::to_string(finding.item) +
                           ' ' + verbs.at(finding.access) + " element " + std::to_string(element) + " of '" +
                           parameter.name + "', ";
  if (finding.is_outside != 0) {
    const cl_long declared = (extent.item_bytes != 0 ? extent.item_bytes : extent.end - extent.begin) / size;
    const cl_long first = (extent.begin - arena.origins[finding.parameter]) / size;
    return text +
           (first == 0 ? "outside its declared size of " + std::to_string(declared)
                       : "outside its elements from " + std::to_string(first) + " to " +
                             std::to_string(first + declared - 1)) +
           "; correct the size in gpu<...>, or the index";
  }
  const std::string other = finding.other_signature == several
                                ? "another iteration"
                                : "iteration " + std::to_string(finding.other_signature - 1);
  return text + "which " + other + ' ' + verbs.at(finding.other_access) +
         ": the iterations depend on each other; write to a second array, or use a reduction or "
         "gpupp::atomic_add";
}

}  // namespace

void check_call(Session& session, KernelSet& kernels, const Call& call, const Folds& folds,
                BuildCounts& counts) {
  Arena arena = arrange(call);
  if (std::none_of(arena.extents.begin(), arena.extents.end(),
                   [](const Extent& extent) { return extent.begin >= 0; }))
    return;
  Variant variant = variant_of(session.device(), call, folds, true);
  variant.is_checked = true;
  Kernel& kernel = kernels.get(session, call, folds, variant, counts).run;

  const std::size_t all_shadows = (arena.bytes / arena.grain + 1) * shadow_bytes;
  session.require_room(arena.bytes + all_shadows);
  cl_mem memory = session.borrow_zeroed(arena.bytes);
  cl_mem shadow = session.borrow_zeroed(all_shadows);
  cl_mem found = session.borrow_zeroed(sizeof(Finding));
  for (std::size_t at = 0; at < arena.regions.size(); ++at) {
    const Region& region = arena.regions[at];
    session.staging().upload(session.queue(), {memory, arena.offsets[at], region.bytes.begin,
                                               region.bytes.size(), region.is_unsure});
  }
  std::vector<Location> locations;
  for (int number = 0; number < call.size(); ++number) {
    locations.push_back({memory, arena.origins[number]});
    if (!call.is_array(number)) arena.extents[number] = {};
  }
  const std::size_t table_bytes = arena.extents.size() * sizeof(Extent);
  cl_mem extents = session.borrow(table_bytes);
  session.write_now(extents, arena.extents.data(), table_bytes);

  // The real run reports the items that fail.
  cl_mem failure_log = can_fail(call.procedure) ? session.borrow_zeroed(FailureLog::bytes(call)) : nullptr;
  const std::size_t group = group_size(session.device(), kernel, folds, 64);
  const Count batch = session.device().has_watchdog ? items_that_fill(session.device()) : Count{1} << 24;
  cl_mem results =
      folds.empty() ? nullptr
                    : session.borrow((std::min(batch, call.launch.items) / group + 1) * folds.record_size());
  for (Count begin = 0; begin < call.launch.items; begin += batch) {
    const ItemRange items{begin, std::min(begin + batch, call.launch.items)};
    push_parameters(kernel, call, variant, items, locations);
    if (!folds.empty()) push_folds(kernel, folds, group, results);
    kernel.push(memory, shadow, extents, found, cl_int{call.size()}, arena.grain);
    if (failure_log != nullptr) kernel.push(failure_log);
    kernel.run(session.queue(), items.size(), group);
  }
  Finding finding{};
  session.read_now(found, &finding, sizeof finding);
  session.finish();
  if (finding.is_claimed != 0) throw Failure(describe(call, arena, finding));
}

}  // namespace gpupp::detail
