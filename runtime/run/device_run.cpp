#include "runtime/run/device_run.h"

#include <algorithm>
#include <bit>

#include "runtime/clock.h"
#include "runtime/failure.h"
#include "runtime/needs.h"

namespace gpupp::detail {

DeviceRun::DeviceRun(Session& session, DeviceState& state, const Work& work, Count items,
                     Measurements& measurements)
    : session_(session),
      state_(state),
      work_(work),
      call_(work.call),
      items_(items),
      plan_(session.device(), work, items),
      measurements_(measurements),
      copies_(session, work.call),
      watch_(session, work.call, work.regions, work.checks, state.has_repeated_stores),
      earlier_setups_(session.setups()),
      balancing_(session.device(), state.balance, work.call, items) {
  build();
}

/// When each kernel is first needed depends on timing. A later call must not stall for it, and a second start
/// must find them all in the cache. The calls before the first survey build only their own.
void DeviceRun::build_later_kernels() {
  if (!balancing_.is_automatic() || !balancing_.is_repeated()) return;
  for (const bool is_traced : {false, true}) {
    variant_.is_traced = is_traced;
    for (const bool is_refilled : {false, true}) {
      variant_.is_refilled = is_refilled;
      if (!is_refilled || balancing_.may_refill())
        state_.kernels.get(session_, call_, work_.folds, variant_, measurements_.builds);
    }
  }
}

void DeviceRun::build() {
  const Stopwatch watch;
  BuildCounts& counts = measurements_.builds;
  variant_ = variant_of(session_.device(), call_, work_.folds, plan_.is_aliased(), watch_.codes());
  if (can_refill(session_.device(), call_, work_.folds, variant_, items_)) {
    variant_.spare_words -= refill_words;
    balancing_.consider_refill(session_.device());
  }
  // Refill enters the loop around a nested one in its middle. After a barrier, such a jump makes PoCL's
  // compiler crash or hang.
  const bool has_side_entries = (call_.procedure.needs & needs_side_entries) != 0 ||
                                (balancing_.is_refilled() && call_.procedure.hot_loop.is_nested);
  if (session_.device().is_gpu || !has_side_entries)
    tallies_ = LocalTallies(session_.device(), call_, work_.regions, work_.checks, work_.folds,
                            variant_.spare_words);
  variant_.local_tallies = tallies_.parameters();
  if (tallies_.is_large()) variant_.fixed_group = plan_.wide_group();
  build_later_kernels();
  variant_.is_traced = balancing_.order() != Order::plain;
  variant_.is_refilled = balancing_.is_refilled();
  if (variant_.is_refilled) refill_.emplace(session_, call_.procedure.hot_loop);
  if (!tallies_.empty() && balancing_.order() != Order::ordered) turns_ = plan_.turns();
  if (is_reported_) state_.kernels.get(session_, call_, work_.folds, variant_, counts);
  variant_.is_sampled = is_reported_ && !call_.is_exact() && call_.procedure.marks.size > 0 &&
                        items_ <= batch && std::has_single_bit(static_cast<std::size_t>(state_.calls + 1));
  kernels_ = &state_.kernels.get(session_, call_, work_.folds, variant_, counts);
  balancing_.build(session_, kernels_->run.lanes(), counts);
  if (work_.residents.are_written()) session_.hire_courier(counts);
  // Each group clears its own tallies.
  if (!tallies_.is_large()) balancing_.consider_spreading(session_.device(), kernels_->run.lanes());
  group_ = call_.is_exact() ? call_.launch.group_size
           : variant_.fixed_group > 0
               ? variant_.fixed_group
               : group_size(session_.device(), kernels_->run, work_.folds, wanted_group());
  measurements_.call.phases.build += watch.seconds();
}

std::size_t DeviceRun::wanted_group() const {
  if (balancing_.spread_group() > 0) return balancing_.spread_group();
  // The smallest whole groups leave half the device's places empty, which pays when it deals a few heavy
  // items evenly to the compute units.
  if (session_.device().is_gpu && balancing_.is_top_heavy()) return kernels_->run.lanes();
  return turns_ > 1 ? 256 : plan_.wanted_group();
}

void DeviceRun::place(Region region) {
  const bool is_contested = plan_.is_split() && region.is_written() && !region.is_sliced;
  region.is_input |= is_contested;
  Placed& placed = placed_.emplace_back(copies_.place(region));
  copies_.locate(placed);
  copies_.upload(session_.queue(), placed);
  // Host threads are about to write what a direct copy would still be reading.
  if (is_contested && !session_.staging().is_staged(region.bytes.size())) session_.finish();
  if (is_contested || (region.is_unsure && region.is_written())) copies_.keep_original(placed);
}

/// Gives the regions that are left: those that can be cut by items.
Regions DeviceRun::place_shared_regions() {
  std::size_t bytes = 0;
  for (const Region& region : work_.regions)
    bytes += (plan_.is_split() ? slice_of(call_, region, {0, items_}) : region).bytes.size();
  session_.require_room(bytes);
  Regions sliced;
  for (const Region& region : work_.regions) {
    if (const auto resident = work_.residents.buffer_for(session_, region)) {
      copies_.locate({region, resident->buffer, resident->host});
      undo_.keep(region, *resident);
      for (const int number : region.parameters) copies_.traffic[number].is_resident = true;
    } else if (region.is_sliced) {
      sliced.push_back(&region);
    } else {
      place(region);
    }
  }
  return sliced;
}

void DeviceRun::push_arguments(cl_command_queue queue, ItemRange items, cl_mem failure_log) {
  Kernel& kernel = kernels_->run;
  cl_mem fold_records = folds_ ? folds_->records() : nullptr;
  push_parameters(kernel, call_, variant_, items, copies_.locations, watch_.windows(items));
  if (output_) output_->push(kernel);
  if (pool_) pool_->push(kernel);
  if (folds_) push_folds(kernel, work_.folds, group_, fold_records);
  balancing_.push(kernel);
  if (sampler_) sampler_->push(kernel);
  watch_.push(kernel, queue);
  if (failure_log != nullptr) kernel.push(failure_log);
  tallies_.push(kernel, group_, turns_, plan_.has_inner_loop());
  if (refill_) refill_->push(kernel);
}

/// The positions start at a multiple of a group's items.
Event DeviceRun::launch_kernel(cl_command_queue queue, ItemRange positions, bool with_event) {
  Kernel& kernel = kernels_->run;
  const std::size_t lanes = refill_ ? refill_->fill(queue, positions) : parts(positions.size(), turns_);
  try {
    return kernel.run(queue, lanes, group_, with_event, refill_ ? 0 : positions.begin / turns_);
  } catch (const Failure& failure) {
    throw Failure(failure.what() + why_launch_may_fail(session_.device(), call_.procedure));
  }
}

bool DeviceRun::is_timed() const {
  return variant_.is_traced || plan_.is_split() || plan_.is_paced() || is_reported_ || call_.is_exact();
}

void DeviceRun::run_kernel(cl_command_queue queue, ItemRange items, cl_mem failure_log) {
  push_arguments(queue, items, failure_log);
  if (plan_.is_paced()) return run_in_slices(queue, items.size());
  if (Event event = launch_kernel(queue, {0, items.size()}, is_timed()))
    kernel_events_.push_back(std::move(event));
  work_.residents.note_device_writes(queue);
}

/// Has the device copy results into pinned memory while the host threads compute, as far as there is room.
void DeviceRun::queue_downloads() {
  std::size_t room = Staging::slot_count;
  std::erase_if(placed_, [&](const Placed& placed) {
    const auto slots = copies_.slots_to_download(placed);
    if (!slots || *slots > room) return false;
    room -= *slots;
    copies_.download(session_.queue(), placed);
    return true;
  });
  queue_end_ = session_.commands().send_for(true, "clEnqueueMarkerWithWaitList", clEnqueueMarkerWithWaitList,
                                            session_.queue());
  check(clFlush(session_.queue()), "clFlush");
}

void DeviceRun::start() {
  session_.backlog().wait();
  if (!is_timed()) session_.stop_timing();
  session_.staging().take_pinning_seconds();  // Not this call's.
  const Stopwatch watch;
  balancing_.before_copies(plan_.is_split() || is_reported_, !plan_.is_split() && plan_.copies_much());
  if (prints(call_.procedure)) output_.emplace(session_, call_.procedure, state_.output_words);
  if (spills(call_.procedure)) pool_.emplace(session_);
  const Regions sliced = place_shared_regions();
  if (const std::size_t waves = wave_count(sliced); waves > 1) {
    run_in_waves(sliced, waves);
  } else {
    for (const Region* region : sliced) place(slice_of(call_, *region, {0, items_}));
    // Only the report needs to tell copying from computing.
    if (is_reported_) session_.finish();
    measurements_.call.phases.copy_in = watch.seconds();
    run_at_once();
  }
  fetch_failures();
  if (plan_.is_split()) queue_downloads();
  start_seconds_ = watch.seconds();
}

cl_mem DeviceRun::failure_log(int queue) {
  return can_fail(call_.procedure) ? session_.failure_log().buffer(call_, queue) : nullptr;
}

void DeviceRun::fetch_failures() {
  for (int queue = 0; can_fail(call_.procedure) && queue < queues_; ++queue)
    session_.failure_log().fetch(call_, queue);
}

void DeviceRun::read_output() {
  std::optional<OutputRecords> records = output_->read();
  if (!records) {
    undo_.undo();
    throw FullOutputLog();
  }
  work_.printed = std::move(*records);
}

std::vector<std::byte> DeviceRun::finish(double hidden_seconds) {
  const Stopwatch watch;
  Phases& phases = measurements_.call.phases;
  // Some drivers compile a kernel at its first launch, and that must not pass for copying.
  const bool may_compile = is_reported_ && session_.had_first_launch();
  for (int queue = 0; may_compile && queue < queues_; ++queue)
    session_.commands().finish(session_.queue(queue));
  const double until_kernels_end = start_seconds_ + watch.seconds();
  if (output_) read_output();
  if (undo_.undo_if_failed()) placed_.clear();
  for (const Placed& placed : placed_) copies_.download(session_.queue(), placed);
  balancing_.during_downloads(copies_.locations, kernel_events_);
  work_.residents.settle(session_, kernel_events_);
  session_.staging().complete();
  std::vector<std::byte> fold_records = folds_ ? folds_->take() : std::vector<std::byte>();
  balancing_.read_survey();
  watch_.report();
  session_.finish(queues_);
  if (can_fail(call_.procedure)) session_.failure_log().report(call_, queues_);
  for (const Event& event : kernel_events_) phases.kernel += seconds_of(event);
  if (plan_.is_paced()) learn_pace();
  balancing_.review(copies_.locations, phases);

  measurements_.device_seconds = std::max(
      phases.kernel + phases.balancing, queue_end_ ? seconds_of(queue_end_, CL_PROFILING_COMMAND_QUEUED) : 0);
  const double pinning = session_.staging().take_pinning_seconds();
  phases.build += pinning;
  if (phases.copy_in >= pinning) phases.copy_in -= pinning;
  const double seconds =
      start_seconds_ + std::min(hidden_seconds, measurements_.device_seconds) + watch.seconds() - pinning;
  phases.kernel = std::min(phases.kernel, seconds - phases.copy_in);  // The kernels of waves overlap.
  const double known = phases.copy_in + phases.kernel + phases.balancing;
  const double compiling = may_compile ? std::max(0.0, until_kernels_end - pinning - known) : 0;
  phases.build += compiling;
  const double rest = std::max(0.0, seconds - known - compiling);
  // With nothing to copy back, the rest is the driver's latency and belongs to no phase.
  const bool has_output = std::any_of(copies_.traffic.begin(), copies_.traffic.end(),
                                      [](const Traffic& traffic) { return traffic.bytes_out > 0; });
  if (call_.is_exact()) session_.device().execution_seconds = phases.kernel;
  if (has_output) phases.copy_out = rest;
  if (sampler_) measurements_.sample = sampler_->read();
  measurements_.traffic = std::move(copies_.traffic);
  measurements_.is_cold = session_.setups() != earlier_setups_ || variant_.is_sampled;
  balancing_.learn(seconds, measurements_);
  state_.seconds_an_item =
      variant_.is_traced || refill_ || measurements_.is_cold ? 0 : seconds / static_cast<double>(items_);
  state_.timed_call = state_.calls++;
  state_.long_waits_then = session_.backlog().long_waits();
  return fold_records;
}

}  // namespace gpupp::detail
