// Adds up calls for GPUPP_REPORT, and has the report written at exit.
#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <map>
#include <mutex>

#include "runtime/measurements.h"
#include "runtime/ranks.h"
#include "runtime/report/record.h"
#include "runtime/settings.h"

namespace gpupp::detail {
namespace {

constexpr std::size_t longest_history = 512;

struct Recorder {
  std::mutex mutex;
  std::string path;
  std::vector<LoopRecord> loops;
  std::map<const Procedure*, std::size_t> places;
  std::vector<long long> spacings;  ///< Between the calls in each loop's history.
};

/// The path is settled at first use, before the program can change its folder much.
Recorder& recorder() {
  static Recorder& never_destroyed = *[] {
    auto* made = new Recorder;
    made->path = path_for_rank(std::filesystem::absolute(environment("GPUPP_REPORT")), read_ranks());
    return made;
  }();
  return never_destroyed;
}

// Runs after the destructors of static objects, whose loops belong in the report too.
__attribute__((destructor)) void write_at_exit() {
  if (!is_reporting()) return;
  try {
    const std::lock_guard lock(recorder().mutex);
    write_report(recorder().path, recorder().loops);
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "gpupp: GPUPP_REPORT: %s\n", failure.what());
  }
}

LoopRecord new_record(const Call& call) {
  LoopRecord loop;
  loop.file = call.procedure.file;
  loop.line = call.procedure.line;
  loop.device = "host threads";
  for (int number = 0; number < call.size(); ++number)
    if (call.is_array(number)) loop.arrays.push_back({call.parameter(number).name});
  for (const Mark& mark : call.procedure.marks)
    loop.marks.push_back({mark.file, mark.line, mark.text, mark.weight});
  return loop;
}

void add_phases(Phases& sum, const Phases& more) {
  for (const auto phase : {&Phases::build, &Phases::copy_in, &Phases::balancing, &Phases::kernel,
                           &Phases::host, &Phases::copy_out})
    sum.*phase += more.*phase;
}

void add_traffic(LoopRecord& loop, const Call& call, Measurements& measurements) {
  auto array = loop.arrays.begin();
  for (std::size_t number = 0; number < measurements.traffic.size(); ++number) {
    const Traffic& traffic = measurements.traffic[number];
    measurements.call.bytes_in += traffic.bytes_in;
    measurements.call.bytes_out += traffic.bytes_out;
    if (!call.is_array(static_cast<int>(number))) continue;
    array->bytes_in += traffic.bytes_in;
    array->bytes_out += traffic.bytes_out;
    array++->resident = traffic.is_resident;
  }
  loop.bytes_in += measurements.call.bytes_in;
  loop.bytes_out += measurements.call.bytes_out;
}

const char* meetings_of(const Call& call, int number, const Checks::Array& checks, bool is_on_device) {
  const unsigned access = call.parameter(number).access;
  if (checks.is_shadowed) return is_on_device ? "checked" : "in_order";
  if (!call.may_write(number)) return "read_only";
  if (call.is_exact() || call.procedure.is_independent) return "trusted";
  if ((access & atomics) != 0) return "atomic";
  return checks.may_meet ? "tally" : "proved";
}

void note_checks(LoopRecord& loop, const Call& call, const Measurements& measurements) {
  const bool is_on_device = measurements.device != nullptr;
  auto array = loop.arrays.begin();
  for (int number = 0; number < call.size(); ++number) {
    if (!call.is_array(number)) continue;
    const Checks::Array checks = measurements.checks.empty() ? Checks::Array() : measurements.checks[number];
    const bool is_trusted = call.is_exact() || (checks.is_bounded && !is_on_device);
    array->meetings = meetings_of(call, number, checks, is_on_device);
    array++->bounds = is_trusted ? "trusted" : checks.is_bounded ? "checked" : "proved";
  }
}

void add_to_history(LoopRecord& loop, long long& spacing, const CallRecord& call) {
  if (loop.history.size() == longest_history) {
    spacing *= 2;
    std::erase_if(loop.history, [&](const CallRecord& kept) { return kept.number % spacing != 0; });
  }
  if (call.number % spacing == 0) loop.history.push_back(call);
}

}  // namespace

void record_call(const Call& call, Measurements measurements) {
  Recorder& all = recorder();
  const std::lock_guard lock(all.mutex);
  const auto [place, is_new] = all.places.try_emplace(&call.procedure, all.loops.size());
  if (is_new) {
    all.loops.push_back(new_record(call));
    all.spacings.push_back(1);
  }
  LoopRecord& loop = all.loops[place->second];
  CallRecord& latest = measurements.call;
  latest.number = loop.calls++;
  if (measurements.device != nullptr) loop.device = measurements.device->name;
  loop.host_threads = host_threads();
  loop.ordered_calls += latest.order == Order::ordered ? 1 : 0;
  loop.refilled_calls += latest.is_refilled ? 1 : 0;
  loop.items += latest.items;
  loop.seconds += latest.seconds;
  add_phases(loop.phases, latest.phases);
  add_traffic(loop, call, measurements);
  note_checks(loop, call, measurements);
  loop.kernel_seconds_saved += latest.kernel_seconds_saved.value_or(0);
  loop.kernels_built += measurements.builds.built;
  loop.kernels_from_cache += measurements.builds.from_cache;
  loop.balancing_bytes = std::max(loop.balancing_bytes, measurements.balancing_bytes);
  if (measurements.sample) {
    measurements.sample->call = latest.number;
    (latest.order == Order::ordered ? loop.after : loop.before) = std::move(measurements.sample);
  }
  loop.latest = latest;
  add_to_history(loop, all.spacings[place->second], latest);
}

}  // namespace gpupp::detail
