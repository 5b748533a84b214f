#include "runtime/device_run.h"

#include <algorithm>
#include <array>
#include <bit>

#include "runtime/clock.h"
#include "runtime/needs.h"

namespace gpupp::detail {
namespace {

/// Items in one kernel launch: a power of two, for the folds' tree, and within any device's 32-bit sizes.
constexpr Count batch = Count{1} << 30;
constexpr std::size_t megabyte = 1 << 20;

bool is_aliased(const std::vector<Region>& regions) {
  return std::any_of(regions.begin(), regions.end(), [](const Region& region) {
    return region.parameters.size() > 1 && region.is_written();
  });
}

}  // namespace

DeviceRun::DeviceRun(Session& session, DeviceState& state, const Work& work, Count items,
                     Measurements& measurements)
    : session_(session),
      state_(state),
      work_(work),
      call_(work.call),
      items_(items),
      measurements_(measurements),
      copies_(session, work.call),
      watch_(session, work.call, work.regions, work.checks, state.has_repeated_stores),
      balancing_(session.device(), state.balance, work.call, items),
      earlier_setups_(session.setups()) {
  build();
}

void DeviceRun::build() {
  const Stopwatch watch;
  BuildCounts& counts = measurements_.builds;
  variant_ = variant_of(session_.device(), call_, work_.folds, is_aliased(work_.regions), watch_.codes());
  // When each kernel is first needed depends on timing; a second start must find them all in the cache.
  if (balancing_.is_automatic() || is_reported_)
    state_.kernels.get(session_, call_, work_.folds, variant_, counts);
  variant_.is_traced = balancing_.order() != Order::plain;
  if (variant_.is_traced && is_reported_) state_.kernels.get(session_, call_, work_.folds, variant_, counts);
  variant_.is_sampled = is_reported_ && !call_.is_exact() && call_.procedure.marks.size > 0 &&
                        items_ <= batch && std::has_single_bit(static_cast<std::size_t>(state_.calls + 1));
  kernels_ = &state_.kernels.get(session_, call_, work_.folds, variant_, counts);
  balancing_.build(session_, kernels_->run.lanes(), counts);
  group_ = call_.is_exact() ? call_.launch.group_size
                            : group_size(session_.device(), kernels_->run, work_.folds, wanted_group());
  measurements_.call.phases.build += watch.seconds();
}

/// A group holds its place until its slowest item ends, so loops get small groups. The smallest leave half
/// the device's places empty, which pays when it spreads a few heavy items evenly over the compute units.
std::size_t DeviceRun::wanted_group() const {
  const List<Mark>& marks = call_.procedure.marks;
  const bool has_loop = std::any_of(marks.begin(), marks.end(), [](const Mark& mark) { return mark.loop; });
  const Device& device = session_.device();
  if (device.is_gpu && balancing_.is_top_heavy()) return kernels_->run.lanes();
  if (!device.is_gpu || items_ < Count{512} * device.compute_units) return 64;
  return has_loop ? 128 : 256;
}

bool DeviceRun::copies_much() const {
  return std::any_of(work_.regions.begin(), work_.regions.end(), [&](const Region& region) {
    return region.bytes.size() >= megabyte && !work_.residents.is_ready(region);
  });
}

void DeviceRun::place(Region region) {
  const bool is_contested = is_split() && region.is_written() && !region.is_sliced;
  region.is_input |= is_contested;
  Placed& placed = placed_.emplace_back(copies_.place(region));
  copies_.locate(placed);
  copies_.upload(session_.queue(), placed);
  // Host threads are about to write what a direct copy would still be reading.
  if (is_contested && !session_.staging().is_staged(region.bytes.size())) session_.finish();
  if (is_contested || (region.is_unsure && region.is_written())) copies_.keep_original(placed);
}

/// Gives the regions that are left: those that can be cut by items.
DeviceRun::Regions DeviceRun::place_shared_regions() {
  std::size_t bytes = 0;
  for (const Region& region : work_.regions)
    bytes += (is_split() ? slice_of(call_, region, {0, items_}) : region).bytes.size();
  session_.require_room(bytes);
  Regions sliced;
  for (const Region& region : work_.regions) {
    if (const auto resident = work_.residents.buffer_for(session_, region)) {
      copies_.locate({region, resident->buffer, resident->host});
      for (const int number : region.parameters) copies_.traffic[number].is_resident = true;
    } else if (region.is_sliced) {
      sliced.push_back(&region);
    } else {
      place(region);
    }
  }
  return sliced;
}

/// Waves overlap copies with computing. OpenCL lets queues share only the buffers that none of them writes.
std::size_t DeviceRun::wave_count(const Regions& sliced) const {
  auto shared_outputs = std::count_if(work_.regions.begin(), work_.regions.end(),
                                      [](const Region& region) { return region.is_written(); });
  std::size_t bytes = 0;
  for (const Region* region : sliced) {
    if (region->bytes.size() > session_.device().max_buffer_bytes) return 1;
    shared_outputs -= region->is_written() ? 1 : 0;
    bytes += region->bytes.size() * ((region->is_input ? 1 : 0) + (region->is_written() ? 1 : 0));
  }
  if (shared_outputs > 0 || !work_.folds.empty() || watch_.has_shadows()) return 1;
  if (variant_.is_traced || variant_.is_sampled || call_.is_exact() || is_split() || items_ > batch) return 1;
  const std::size_t that_fill_the_device = items_ / items_that_fill(session_.device());
  return std::min(
      {bytes / (2 * megabyte), std::clamp<std::size_t>(bytes / (8 * megabyte), 4, 32), that_fill_the_device});
}

void DeviceRun::run_in_waves(const Regions& sliced, std::size_t waves) {
  if (!placed_.empty()) session_.finish();
  queues_ = std::min(static_cast<int>(waves), Session::queue_count);
  std::array<cl_mem, Session::queue_count> failure_logs{};
  for (int queue = 0; queue < queues_; ++queue) failure_logs[queue] = failure_log(queue);
  watch_.start(queues_);
  const Count wave_items = parts(parts(items_, waves), group_) * group_;
  for (Count begin = 0, wave = 0; begin < items_; begin += wave_items, ++wave) {
    const ItemRange items{begin, std::min(begin + wave_items, items_)};
    cl_command_queue queue = session_.queue(static_cast<int>(wave % queues_));
    std::vector<Placed> slices;
    for (const Region* region : sliced) {
      const Stopwatch watch;
      const Placed& slice = slices.emplace_back(copies_.place(slice_of(call_, *region, items)));
      copies_.locate(slice);
      copies_.upload(queue, slice);
      if (wave == 0) measurements_.call.phases.copy_in += watch.seconds();
    }
    run_kernel(queue, items, failure_logs[wave % queues_]);
    for (const Placed& slice : slices) copies_.download(queue, slice);
    check(clFlush(queue), "clFlush");
  }
}

void DeviceRun::push_arguments(cl_command_queue queue, ItemRange items, cl_mem failure_log) {
  Kernel& kernel = kernels_->run;
  cl_mem fold_records = folds_ ? folds_->records() : nullptr;
  push_parameters(kernel, call_, variant_, items, copies_.locations, watch_.windows(items));
  if (folds_) push_folds(kernel, work_.folds, group_, fold_records);
  balancing_.push(kernel);
  if (sampler_) sampler_->push(kernel);
  watch_.push(kernel, queue);
  if (failure_log != nullptr) kernel.push(failure_log);
}

/// The items of an exact launch can see how many they are, so they stay together.
bool DeviceRun::is_paced() const {
  return session_.device().has_watchdog && !call_.is_exact() && items_ > items_that_fill(session_.device());
}

void DeviceRun::run_in_slices(cl_command_queue queue, Count items) {
  Pacer& pacer = state_.pacer;
  const Count fill = items_that_fill(session_.device());
  for (Count first = 0; first < items; first += slices_.back()) {
    slices_.push_back(std::min<Count>(parts(pacer.slice(fill), group_) * group_, items - first));
    kernel_events_.push_back(kernels_->run.run(queue, slices_.back(), group_, true, first));
    work_.residents.note_device_writes();
    // A driver would hand unflushed slices to the system as one job.
    check(clFlush(queue), "clFlush");
    if (!pacer.is_probing()) continue;
    wait_for(kernel_events_.back());
    session_.commands().verify();
    pacer.note_slice(slices_.back(), fill, seconds_of(kernel_events_.back()));
  }
}

void DeviceRun::learn_pace() {
  for (std::size_t at = 0; at < slices_.size(); ++at)
    state_.pacer.note_slice(slices_[at], items_that_fill(session_.device()), seconds_of(kernel_events_[at]));
  state_.pacer.note_call();
}

void DeviceRun::run_kernel(cl_command_queue queue, ItemRange items, cl_mem failure_log) {
  push_arguments(queue, items, failure_log);
  if (is_paced()) return run_in_slices(queue, items.size());
  const bool with_event = variant_.is_traced || is_split() || is_reported_ || call_.is_exact();
  if (Event event = kernels_->run.run(queue, items.size(), group_, with_event))
    kernel_events_.push_back(std::move(event));
  work_.residents.note_device_writes();
}

void DeviceRun::run_at_once() {
  // Items that may run in any order cannot fold within their groups.
  const auto records_of = [&](Count items) { return variant_.is_traced ? items : parts(items, group_); };
  if (kernels_->fold)
    folds_.emplace(session_, work_.folds, *kernels_->fold, records_of(std::min(items_, batch)),
                   items_ > batch);
  if (variant_.is_sampled) sampler_.emplace(session_, call_.procedure.marks, items_, kernels_->run.lanes());
  cl_mem log = failure_log(0);
  watch_.start(1);
  balancing_.before_kernel(copies_.locations);
  const Count step = call_.is_exact() ? items_ : batch;
  for (ItemRange items; items.end < items_;) {
    items = {items.end, items.end + std::min(step, items_ - items.end)};
    run_kernel(session_.queue(), items, log);
    if (folds_) folds_->shrink(records_of(items.size()));
  }
  balancing_.after_kernel(copies_.locations);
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

bool DeviceRun::run_ahead() {
  constexpr long long calls_between_timings = 100;
  const double seconds = state_.seconds_an_item * static_cast<double>(items_);
  const bool is_short = seconds > 0 && seconds < Backlog::longest_seconds && items_ <= batch &&
                        state_.calls - state_.timed_call < calls_between_timings &&
                        state_.long_waits_then == session_.backlog().long_waits();
  if (!is_short || call_.is_exact() || call_.launch.placement.split != Split::none || is_reported_ ||
      balancing_.needs_true_time())
    return false;
  if (kernels_->fold || watch_.is_on() || can_fail(call_.procedure) ||
      (call_.procedure.needs & needs_printf) != 0)
    return false;
  // Whoever wants the results has to ask a resident array for them, and that waits.
  const auto& regions = work_.regions;
  if (std::none_of(regions.begin(), regions.end(),
                   [](const Region& region) { return region.is_written(); }) ||
      !std::all_of(regions.begin(), regions.end(),
                   [&](const Region& region) { return work_.residents.is_ready(region); }))
    return false;
  place_shared_regions();
  push_arguments(session_.backlog().queue(), {0, items_}, nullptr);
  Event kernel = kernels_->run.run(session_.backlog().queue(), items_, group_, true);
  work_.residents.note_device_writes();
  session_.backlog().add(std::move(kernel), call_.procedure.file, call_.procedure.line);
  balancing_.learn(seconds, measurements_);
  ++state_.calls;
  return true;
}

void DeviceRun::start() {
  session_.backlog().wait();
  session_.staging().take_pinning_seconds();  // Not this call's.
  const Stopwatch watch;
  balancing_.before_copies(is_split() || is_reported_, !is_split() && copies_much());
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
  if (is_split()) queue_downloads();
  start_seconds_ = watch.seconds();
}

cl_mem DeviceRun::failure_log(int queue) {
  return can_fail(call_.procedure) ? session_.failure_log().buffer(call_, queue) : nullptr;
}

void DeviceRun::fetch_failures() {
  for (int queue = 0; can_fail(call_.procedure) && queue < queues_; ++queue)
    session_.failure_log().fetch(call_, queue);
}

std::vector<std::byte> DeviceRun::finish(double hidden_seconds) {
  const Stopwatch watch;
  Phases& phases = measurements_.call.phases;
  for (const Placed& placed : placed_) copies_.download(session_.queue(), placed);
  balancing_.during_downloads(copies_.locations, kernel_events_);
  session_.staging().complete();
  std::vector<std::byte> fold_records = folds_ ? folds_->take() : std::vector<std::byte>();
  balancing_.read_survey();
  watch_.report();
  session_.finish(queues_);
  if (can_fail(call_.procedure)) session_.failure_log().report(call_, queues_);
  for (const Event& event : kernel_events_) phases.kernel += seconds_of(event);
  if (is_paced()) learn_pace();
  balancing_.review(copies_.locations, phases);

  measurements_.device_seconds = std::max(
      phases.kernel + phases.balancing, queue_end_ ? seconds_of(queue_end_, CL_PROFILING_COMMAND_QUEUED) : 0);
  const double pinning = session_.staging().take_pinning_seconds();
  phases.build += pinning;
  if (phases.copy_in >= pinning) phases.copy_in -= pinning;
  const double seconds =
      start_seconds_ + std::min(hidden_seconds, measurements_.device_seconds) + watch.seconds() - pinning;
  phases.kernel = std::min(phases.kernel, seconds - phases.copy_in);  // The kernels of waves overlap.
  const double rest = std::max(0.0, seconds - phases.copy_in - phases.kernel - phases.balancing);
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
      variant_.is_traced || measurements_.is_cold ? 0 : seconds / static_cast<double>(items_);
  state_.timed_call = state_.calls++;
  state_.long_waits_then = session_.backlog().long_waits();
  return fold_records;
}

}  // namespace gpupp::detail
