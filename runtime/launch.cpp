// Shares a call's items between a device and host threads: the device takes the first ones.
#include "gpupp/launch.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <string>

#include "gpupp/resident.h"
#include "runtime/clock.h"
#include "runtime/data/page_faults.h"
#include "runtime/data/readable.h"
#include "runtime/failure.h"
#include "runtime/measurements.h"
#include "runtime/needs.h"
#include "runtime/process.h"
#include "runtime/run/device_run.h"
#include "runtime/run/host_run.h"
#include "runtime/split/split_point.h"

namespace gpupp::detail {
namespace {

ProcedureState& state_of(Procedure& procedure) {
  const std::atomic_ref state(procedure.state);
  if (ProcedureState* known = state.load()) return *known;
  auto made = std::make_unique<ProcedureState>();
  ProcedureState* other = nullptr;
  return state.compare_exchange_strong(other, made.get()) ? *made.release() : *other;
}

std::string place_of(const Procedure& procedure, const Device* device) {
  return std::string(procedure.file) + ':' + std::to_string(procedure.line) +
         (device != nullptr ? ": on " + device->name : "");
}

void check_request(const Launch& launch) {
  const Placement& placement = launch.placement;
  if (placement.split != Split::none && !(placement.share >= 0 && placement.share <= 1))
    throw Failure("the share in optimized(...) is " + std::to_string(placement.share) +
                  "; it must be from 0 to 1");
  if (launch.items < 0) throw Failure("the number of iterations overflows 63 bits");
  if (launch.group_size > 0 && launch.items % launch.group_size != 0)
    throw Failure("a work-group size of " + std::to_string(launch.group_size) + " does not divide the " +
                  std::to_string(launch.items) + " items");
}

Device* device_of(const Call& call) {
  const Placement& placement = call.launch.placement;
  if (call.is_exact()) return &opencl_device(placement.device, all_needs(call.procedure));
  if (!placement.use_device || !can_use_drivers() || !rounds_to_nearest()) return nullptr;
  return device_for_loop(placement.device, all_needs(call.procedure));
}

/// Host threads touch only what the body does, so `is_copied` is false for them and spares the search.
std::vector<Bytes> limits_of(const Call& call, bool is_copied) {
  std::vector<Bytes> limits;
  for (int number = 0; number < call.size(); ++number) {
    if (!call.argument(number).is_unsure) continue;
    limits.resize(call.size());
    const void* pointer = call.argument(number).data;
    limits[number] = resident_at(pointer);
    if (limits[number].size() > 0) continue;
    const Bytes declared = declared_bytes(call, number);
    if (is_copied) read_on_host(declared.begin, declared.size());  // A closed page would pass for a gap.
    limits[number] = is_copied ? readable_part(declared, pointer) : declared;
  }
  return limits;
}

/// Each side would update its own copy of a shared element, and no merge could tell the sum.
bool can_split(const std::vector<Region>& regions) {
  return std::none_of(regions.begin(), regions.end(),
                      [](const Region& region) { return region.has_atomics && !region.is_sliced; });
}

void run_shared(const Work& work, ProcedureState& state, Device* device, double share,
                Measurements& measurements) {
  const Call& call = work.call;
  if (share < 1) work.residents.prepare_for_host();
  const Count device_items = share <= 0 ? 0 : share >= 1 ? call.launch.items : split_point(call, share);
  measurements.call.device_share = share;
  measurements.call.device_items = device_items;
  const auto run_host_items = [&] {
    const DeviceWork interrupted(false);
    const Stopwatch watch;
    auto records = run_on_host(call, work.folds, {device_items, call.launch.items}, work.thread_tallies,
                               state.host_seconds_an_item);
    if (device_items < call.launch.items) measurements.call.phases.host = watch.seconds();
    return records;
  };
  if (device_items == 0) {
    measurements.call.reason = work.thread_tallies.needs_order()
                                   ? "iterations may meet, so one thread ran them all"
                                   : "no device was chosen for this call";
    work.folds.commit(run_host_items());
    return work.thread_tallies.commit();
  }

  work.residents.prepare_for(*device);
  const Stopwatch opening;
  const OpenDevice session(*device);
  measurements.device = device;
  measurements.call.phases.build = opening.seconds();
  DeviceRun run(*session, state.on(*device), work, device_items, measurements);
  if (run.run_ahead()) return;
  run.start();
  std::vector<std::byte> host_records;
  std::exception_ptr host_failure;
  try {
    host_records = run_host_items();
  } catch (const Failure&) {
    host_failure = std::current_exception();  // One of the device's items, which are lower, may fail too.
  }
  auto device_records = run.finish(measurements.call.phases.host);
  work.thread_tallies.commit();
  renew_fault_handler();  // A driver's compiler may have installed its own.
  if (host_failure) std::rethrow_exception(host_failure);
  work.folds.commit(std::move(device_records));
  work.folds.commit(std::move(host_records));
}

void run_tuned(const Work& work, ProcedureState& state, Device& device, Measurements& measurements) {
  std::unique_lock lock(state.mutex);
  Tuner& tuner = state.tuners.try_emplace(&device, work.call.launch.placement.share).first->second;
  const double share = tuner.share();
  lock.unlock();
  const Stopwatch watch;
  run_shared(work, state, &device, share, measurements);

  lock.lock();
  tuner.record({share, static_cast<double>(work.call.launch.items), watch.seconds(),
                measurements.device_seconds, measurements.call.phases.host, measurements.is_cold});
}

void run_placed(const Work& work, ProcedureState& state, Device* device, Measurements& measurements) {
  const Placement& placement = work.call.launch.placement;
  if (device == nullptr) return run_shared(work, state, nullptr, 0, measurements);
  if (placement.split == Split::none || work.call.is_exact())
    return run_shared(work, state, device, 1, measurements);
  if (!can_split(work.regions) || work.call.procedure.is_in_order || work.thread_tallies.needs_order() ||
      needs_undo(work.call))
    return run_shared(work, state, device, placement.share > 0 ? 1 : 0, measurements);
  if (placement.split == Split::fixed) return run_shared(work, state, device, placement.share, measurements);
  run_tuned(work, state, *device, measurements);
}

void run_with_room_to_print(const Work& work, ProcedureState& state, Device* device,
                            Measurements& measurements) {
  try {
    run_placed(work, state, device, measurements);
  } catch (const FullOutputLog&) {
    run_placed(work, state, device, measurements);
  }
}

/// A device cannot throw. The host runs the item again that would have, for its exception and its output.
/// If the items have an order and the call is undone, the exception may show what those before it write.
void run_or_throw(const Work& work, ProcedureState& state, Device* device, Measurements& measurements) {
  try {
    run_with_room_to_print(work, state, device, measurements);
    replay_output(work.call.procedure, work.printed, work.call.launch.items);
  } catch (const ItemFailure& failure) {
    const Procedure& procedure = work.call.procedure;
    const bool runs_again = failure.has_thrown() && !work.call.is_exact();
    const bool starts_over =
        runs_again && procedure.is_in_order && may_end_in(procedure, Ending::exception_after_stores);
    const Count first = starts_over ? 0 : failure.item();
    replay_output(procedure, work.printed, first + (failure.has_thrown() ? 0 : 1));
    if (!runs_again) throw;
    work.residents.prepare_for_host();
    run_in_order(work.call, work.folds, {first, failure.item() + 1});
    throw;
  }
}

bool is_in_order(const Call& call, const Device* device) {
  const Placement& placement = call.launch.placement;
  return call.procedure.is_in_order && !call.is_exact() &&
         (device == nullptr || (placement.split != Split::none && placement.share <= 0));
}

/// Gives what launch() does.
bool run(Call& call, ProcedureState& state, Device* device, Measurements& measurements) {
  check_sizes(call);
  const bool is_checked = check_setting() && !call.is_exact() && can_use_drivers();
  call.limits = limits_of(call, device != nullptr || is_checked);
  const Folds folds(call);
  const std::vector<Region> regions = regions_of(call);
  Residents residents(regions);
  const Checks checks(call, regions, is_checked);
  if (is_reporting()) measurements.checks = checks.arrays();
  if (is_in_order(call, device)) {
    measurements.call.reason = "host threads cannot have copies of a variable, so one ran all iterations";
    residents.prepare_for_host();
    const Stopwatch watch;
    run_in_order(call, folds, call.items());
    measurements.call.device_share = 0;
    measurements.call.phases.host = watch.seconds();
    return false;
  }
  ThreadTallies thread_tallies(call, regions, checks);
  OutputRecords printed;
  const Work work{call, folds, regions, residents, checks, thread_tallies, printed};
  try {
    run_or_throw(work, state, device, measurements);
  } catch (const RepeatedStore&) {
    run_or_throw(work, state, device, measurements);
  }
  folds.require_certain_ties();
  return true;
}

/// A failure may name a file and line. If they are the loop's own, the caller's message has them already.
template <class Run>
bool without_repeated_place(const Procedure& procedure, const Run& run_call) {
  try {
    return run_call();
  } catch (const Failure& failure) {
    const std::string place = place_of(procedure, nullptr) + ": ";
    const std::string cause = failure.what();
    if (cause.starts_with(place)) throw Failure(cause.substr(place.size()));
    throw;
  }
}

}  // namespace

bool launch(Procedure& procedure, const Launch& launch) {
  Device* device = nullptr;
  return at_place([&] { return place_of(procedure, device); },
                  [&] {
                    check_request(launch);
                    if (launch.items == 0) return true;
                    const Stopwatch watch;
                    Call call{procedure, launch};
                    Measurements measurements;
                    device = device_of(call);
                    const double finding_seconds = watch.seconds();
                    const bool has_folded = without_repeated_place(
                        procedure, [&] { return run(call, state_of(procedure), device, measurements); });
                    if (!is_reporting()) return has_folded;
                    measurements.call.items = launch.items;
                    measurements.call.phases.build += finding_seconds;
                    measurements.call.seconds = watch.seconds();
                    record_call(call, std::move(measurements));
                    return has_folded;
                  });
}

void build_kernel(Procedure& procedure, bool exact) {
  Device* device = nullptr;
  at_place([&] { return place_of(procedure, device); },
           [&] {
             std::size_t largest = 0;
             for (const Parameter& parameter : procedure.parameters)
               largest = std::max(largest, parameter.type.size);
             std::vector<std::byte> zeros(largest + 1);
             const std::vector<Argument> arguments(procedure.parameters.size, Argument{.data = zeros.data()});
             Launch nothing;
             nothing.arguments = arguments.data();
             if (!exact) nothing.host = [](void*, Count&, Count, void* const*) {};
             const Call call{procedure, nothing};
             device = &opencl_device(nullptr, all_needs(procedure));
             const OpenDevice session(*device);
             BuildCounts counts;
             KernelSet().get(*session, call, Folds(call), variant_of(*device, call, Folds(call), false),
                             counts);
           });
}

}  // namespace gpupp::detail
