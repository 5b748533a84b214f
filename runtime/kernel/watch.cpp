#include "runtime/kernel/watch.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace gpupp::detail {

// These layouts and numbers mirror runtime/kernels/watch.cl.
struct Watch::Finding {
  cl_int is_claimed;
  cl_int parameter;
  cl_int access;
  cl_int line;
  cl_long item;
  cl_long offset;
  cl_ulong grain;
  cl_ulong other;
  std::array<char, 464> file;
};

struct Watch::Findings {
  std::array<cl_ulong, 4> sinks;
  Finding stray;
  Finding meeting;
  cl_long has_repeated_store;
};

namespace {

/// How an array is checked; a set of these bits, with the logarithm of its grain above them.
enum Code : unsigned {
  bounded = 1,
  in_parts = 2,
  ticked = 4,
  valued = 8,
  signed_by_items = 16,
  overlapped = 32,
  exclusive = 64,
  meets = 128,
  long_words = 256,
};
constexpr unsigned shadowed = ticked | valued | signed_by_items;
constexpr unsigned grain_shift = 9;

constexpr int signature_shift = 3;
constexpr cl_ulong access_bits = 3;
constexpr cl_ulong several = 4;
constexpr Count most_short_signatures = Count{1} << (32 - signature_shift);
constexpr std::size_t ticks_in_tile = 1024;
constexpr std::array verbs = {"", "reads", "updates", "writes"};

constexpr const char* way_around_checks =
    "; use GPUPP_DEVICE=host, or add 'independent' to gpu<...> if you know that the iterations never meet";

std::uintptr_t address(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

bool is_watched(unsigned code) { return (code & (bounded | shadowed)) != 0; }

bool is_only_stored(const Call& call, const Region& region) {
  return region.parameters.size() == 1 && (call.parameter(region.parameters[0]).access & ~pivot) == writes;
}

/// Whether a second run of the kernel would do just what the first did.
bool is_repeatable(const Call& call, const std::vector<Region>& regions) {
  return (call.procedure.needs & needs_printf) == 0 &&
         std::ranges::all_of(regions, [&](const Region& region) {
           return !region.is_written() || !region.is_input || is_only_stored(call, region);
         });
}

/// The largest unit, up to `most` bytes, of which every access to the region covers whole ones.
std::size_t grain_of(const Call& call, const Region& region, std::size_t most) {
  const int first =
      *std::ranges::find_if(region.parameters, [&](int number) { return call.is_array(number); });
  std::size_t grain = most;
  for (const int number : region.parameters) {
    if (!call.is_array(number)) continue;
    const Parameter& parameter = call.parameter(number);
    const std::size_t distance = address(call.argument(number).data) - address(call.argument(first).data);
    grain = std::gcd(std::gcd(grain, distance), std::gcd(parameter.grain, parameter.type.size));
  }
  return grain;
}

cl_mem borrow_cleared(Session& session, int queue, std::size_t bytes, std::size_t cleared_bytes) {
  const cl_uint zero = 0;
  cl_mem buffer = session.borrow(bytes);
  session.commands().send("clEnqueueFillBuffer", clEnqueueFillBuffer, session.queue(queue), buffer, &zero,
                          sizeof zero, 0, cleared_bytes);
  return buffer;
}

}  // namespace

bool has_windows(const std::vector<unsigned>& codes) { return std::ranges::any_of(codes, is_watched); }

bool has_shadow(unsigned code) { return (code & shadowed) != 0; }

std::string watch_definitions(const Call& call, const std::vector<unsigned>& codes) {
  std::string text;
  const auto define = [&](const std::string& name, const std::string& value) {
    text += "#define " + name + ' ' + value + '\n';
  };
  const bool is_on = has_windows(codes);
  unsigned all = 0;
  std::string arrays;
  for (int number = 0; number < call.size(); ++number) {
    if (!call.is_array(number)) continue;
    const unsigned code = codes.empty() ? 0 : codes[number];
    const std::string name = std::to_string(number);
    all |= code;
    define("gpupp_meets_" + name, (code & meets) != 0 ? "1" : "0");
    if (!is_on) continue;
    define("gpupp_code_" + name, std::to_string(code));
    define("gpupp_access_" + name, is_watched(code) ? "GPUPP_WATCHED_ACCESS" : "GPUPP_BARE_ACCESS");
    define("gpupp_store_" + name, is_watched(code) ? "GPUPP_WATCHED_STORE" : "GPUPP_BARE_STORE");
    arrays += " gpupp_each(" + name + (has_shadow(code) ? ", GPUPP_SHADOW)" : ", GPUPP_NO_SHADOW)");
  }
  define("gpupp_meets_any", (all & meets) != 0 ? "1" : "0");
  define("GPUPP_CHECKED", is_on ? "1" : "0");
  if (!is_on) return text;
  define("GPUPP_ALL_CODES", std::to_string(all));
  define("GPUPP_ARRAYS(gpupp_each)", arrays);
  return text;
}

Watch::Watch(Session& session, const Call& call, const std::vector<Region>& regions, const Checks& checks,
             bool& has_repeated_stores)
    : session_(session), call_(call), has_repeated_stores_(has_repeated_stores) {
  bool is_needed = false;
  for (const Checks::Array& array : checks.arrays()) {
    const Parameter& parameter = call.parameter(static_cast<int>(codes_.size()));
    const bool is_in_parts = array.is_bounded && parameter.role == Role::local;
    codes_.push_back((array.is_bounded ? bounded : 0U) | (is_in_parts ? in_parts : 0U) |
                     (array.is_overlapped ? overlapped : 0U) | (array.is_exclusive ? exclusive : 0U) |
                     (array.may_meet ? meets : 0U));
    is_needed |= array.is_bounded || array.is_shadowed;
  }
  if (!is_needed) return;
  regions_.resize(call.size());
  const bool may_repeat = !has_repeated_stores && is_repeatable(call, regions);
  for (const Region& region : regions) {
    for (const int number : region.parameters) regions_[number] = &region;
    if (std::ranges::any_of(region.parameters,
                            [&](int number) { return checks.arrays()[number].is_shadowed; }))
      add_shadow(region, may_repeat);
  }
}

void Watch::add_shadow(const Region& region, bool may_repeat) {
  const bool has_atomics64 = session_.device().has_atomics64;
  const bool is_long = call_.launch.items > most_short_signatures;
  unsigned code = signed_by_items | (is_long ? long_words : 0U);
  if (is_only_stored(call_, region) && has_atomics64 && !is_long) code = valued;
  if (is_only_stored(call_, region) && may_repeat) code = ticked;
  if ((code & long_words) != 0 && !has_atomics64)
    throw Failure(std::string("checking so many iterations needs 64-bit atomics, which this device lacks") +
                  way_around_checks);

  const std::size_t grain = grain_of(call_, region, code == valued ? sizeof(cl_uint) : sizeof(cl_ulong));
  Shadow shadow{&region};
  for (const int number : region.parameters) {
    if (!call_.is_array(number)) continue;
    codes_[number] |= code | std::countr_zero(grain) << grain_shift;
    shadow.origin =
        region.bytes.begin - (address(region.bytes.begin) - address(call_.argument(number).data)) % grain;
  }
  shadow.grains = parts(region.bytes.end - shadow.origin, grain);
  shadow.cleared_bytes = code == ticked            ? parts(shadow.grains, ticks_in_tile) * ticks_in_tile / 8
                         : code == signed_by_items ? shadow.grains * sizeof(cl_uint)
                                                   : shadow.grains * sizeof(cl_ulong);
  shadow.bytes = shadow.cleared_bytes * ((code & signed_by_items) != 0 ? 2 : 1);
  shadows_.push_back(shadow);
}

const Watch::Shadow& Watch::shadow_of(int number) const {
  return *std::ranges::find(shadows_, regions_[number], &Shadow::region);
}

void Watch::start(int queues) {
  if (!is_on()) return;
  for (Shadow& shadow : shadows_) {
    if (shadow.bytes > session_.device().max_buffer_bytes)
      throw Failure(std::string("checking '") + call_.parameter(shadow.region->parameters[0]).name +
                    "' takes " + std::to_string(shadow.bytes) +
                    " bytes, but the device's largest buffer has " +
                    std::to_string(session_.device().max_buffer_bytes) + way_around_checks);
    shadow.buffer = borrow_cleared(session_, 0, shadow.bytes, shadow.cleared_bytes);
  }
  for (int queue = 0; queue < queues; ++queue)
    findings_.push_back(borrow_cleared(session_, queue, sizeof(Findings), sizeof(Findings)));
}

/// What the items may touch of an array; of one in parts, item 0.
Bytes Watch::window_of(int number, ItemRange items) const {
  if (regions_[number] == nullptr) return {};
  const unsigned code = codes_[number];
  if ((code & bounded) == 0) return slice_of(call_, *regions_[number], items).bytes;
  const Bytes all = declared_bytes(call_, number);
  return (code & in_parts) != 0 ? Bytes{all.begin, all.begin + all.size() / call_.launch.items} : all;
}

std::vector<Window> Watch::windows(ItemRange items) const {
  std::vector<Window> windows(regions_.size());
  for (int number = 0; number < std::ssize(windows); ++number) {
    if (!call_.is_array(number)) continue;
    const Bytes bytes = window_of(number, items);
    const std::uintptr_t element_0 = address(call_.argument(number).data);
    Window& window = windows[number];
    window = {static_cast<cl_long>(bytes.size() == 0 ? 0 : address(bytes.begin) - element_0), bytes.size()};
    if (!has_shadow(codes_[number])) continue;
    const Shadow& shadow = shadow_of(number);
    window.shadow = shadow.buffer;
    window.shadowed_before = static_cast<cl_long>(element_0 - address(shadow.origin));
    window.grains = shadow.grains;
  }
  return windows;
}

void Watch::push(Kernel& kernel, cl_command_queue queue) const {
  for (int number = 0; number < std::ssize(findings_); ++number)
    if (session_.queue(number) == queue) kernel.push(findings_[number]);
}

std::string Watch::access_text(const Finding& finding) const {
  const Parameter& parameter = call_.parameter(finding.parameter);
  const auto size = static_cast<cl_long>(parameter.type.size);
  const cl_long element = finding.offset / size - (finding.offset % size < 0 ? 1 : 0);
  return std::string(finding.file.data()) + ':' + std::to_string(finding.line) + ": iteration " +
         std::to_string(finding.item) + ' ' + verbs.at(finding.access) + " element " +
         std::to_string(element) + " of '" + parameter.name + "', ";
}

std::string Watch::stray_text(const Finding& finding) const {
  const Parameter& parameter = call_.parameter(finding.parameter);
  const Argument& argument = call_.argument(finding.parameter);
  const bool is_local = parameter.role == Role::local;
  const Count count = is_local ? argument.stride : argument.count;
  const std::string extent = argument.data == nullptr ? "which is null"
                             : argument.is_unsure     ? "outside the memory that the loop can reach"
                             : argument.start == 0
                                 ? "outside its size of " + std::to_string(count)
                                 : "outside its elements from " + std::to_string(argument.start) + " to " +
                                       std::to_string(argument.start + count - 1);
  const std::string entry = parameter.name + std::string(finding.offset < 0 ? "[first:count]" : "[n]");
  return access_text(finding) + extent +
         "; correct the index, or say how much lies behind a pointer, as in gpu<" + entry + '>';
}

std::string Watch::meeting_text(const Finding& finding) const {
  const unsigned code = codes_[finding.parameter];
  cl_ulong other = finding.other;
  const auto is_own = [&] { return static_cast<cl_long>(other >> signature_shift) == finding.item; };
  if ((code & signed_by_items) != 0 && (other & several) != 0 && is_own()) {
    const Shadow& shadow = shadow_of(finding.parameter);
    const std::size_t word = shadow.cleared_bytes / shadow.grains;
    other = 0;
    session_.commands().send("clEnqueueReadBuffer", clEnqueueReadBuffer, session_.queue(), shadow.buffer,
                             CL_TRUE, shadow.cleared_bytes + finding.grain * word, word, &other);
  }
  std::string text =
      access_text(finding) + "which " +
      (is_own() ? "another iteration" : "iteration " + std::to_string(other >> signature_shift)) + ' ' +
      verbs.at(other & access_bits) + ((code & valued) != 0 ? " with another value" : "");
  if ((code & overlapped) != 0) {
    std::string names;
    for (const int number : regions_[finding.parameter]->parameters)
      if (number != finding.parameter && call_.is_array(number))
        names += (names.empty() ? "'" : ", '") + std::string(call_.parameter(number).name) + "'";
    text += " (it shares memory with " + names + ')';
  }
  return text + ": the iterations depend on each other; " +
         (finding.access == access_bits && (other & access_bits) == access_bits
              ? "let each write elements of its own"
              : "write to a second array") +
         ", declare a work array inside the loop, or keep the loop serial";
}

void Watch::report() {
  std::vector<Findings> all(findings_.size());
  for (std::size_t queue = 0; queue < all.size(); ++queue)
    session_.read_now(findings_[queue], &all[queue], sizeof(Findings), static_cast<int>(queue));
  // After a stray read an item goes on with a wrong value, and may meet others only for that reason.
  for (const Findings& found : all)
    if (found.stray.is_claimed != 0) throw Failure(stray_text(found.stray));
  for (const Findings& found : all) {
    if (found.meeting.is_claimed != 0) throw Failure(meeting_text(found.meeting));
    if (found.has_repeated_store == 0) continue;
    has_repeated_stores_ = true;
    throw RepeatedStore();
  }
}

}  // namespace gpupp::detail
