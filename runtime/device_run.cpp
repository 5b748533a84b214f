#include "runtime/device_run.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "runtime/clock.h"

namespace gpupp::detail {
namespace {

/// Items in one kernel launch: a power of two, for the folds' tree, and within any device's 32-bit sizes.
constexpr Count batch = Count{1} << 30;
/// Fewer items leave a GPU's lanes idle in any order.
constexpr Count least_balanced_items = 2048;
/// The host joins this many fold records faster than one more kernel starts.
constexpr std::size_t most_host_folds = 256;

std::size_t parts(std::size_t whole, std::size_t part) { return (whole + part - 1) / part; }

bool is_aliased(const std::vector<Region>& regions) {
  return std::any_of(regions.begin(), regions.end(), [](const Region& region) {
    return region.parameters.size() > 1 && region.is_written();
  });
}

/// Odd, so that the sample does not fall into step with the rows of a grid.
cl_uint sample_spacing(Count items) { return parts(parts(items, LaneSample::lanes), 256) | 1; }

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
      earlier_setups_(session.setups()) {}

// A call that fails halfway leaves the history and the sort's bins in no known state.
DeviceRun::~DeviceRun() {
  if (has_finished_ || order_ == Order::plain) return;
  state_.balancer.reset();
  state_.policy = {};
}

bool DeviceRun::has_forecast() const {
  const int number = call_.pivot_parameter();
  return number >= 0 && (call_.parameter(number).access & (writes | overwrites | atomics)) == 0;
}

Pivot DeviceRun::pivot() const {
  const int number = call_.pivot_parameter();
  if (number < 0) return {};
  return {copies_.locations[number], call_.parameter(number).type.scalar};
}

void DeviceRun::choose_order() {
  const Device& device = session_.device();
  const bool has_costs = call_.procedure.marks.size > 0 || call_.pivot_parameter() >= 0;
  if (call_.is_exact() || !has_costs || !Balancer::can_balance(device, call_.launch.items)) return;
  balance_ = balance_setting();
  if (balance_ == Balance::automatic && (!device.is_gpu || items_ < least_balanced_items))
    balance_ = Balance::off;
  if (balance_ == Balance::automatic) order_ = state_.policy.next(has_forecast());
  if (balance_ == Balance::on) order_ = state_.balancer || has_forecast() ? Order::ordered : Order::traced;
}

void DeviceRun::build() {
  const Stopwatch watch;
  const BuildCounts earlier = state_.kernels.counts;
  variant_ = variant_of(call_, is_aliased(work_.regions));
  if (order_ != Order::plain && !state_.balancer) {
    // The plain kernel too: when it is needed depends on timing, and a second start must find it cached.
    if (balance_ == Balance::automatic) state_.kernels.get(session_, call_, work_.folds, variant_);
    state_.balancer.emplace(session_, state_.kernels.counts);
  }
  variant_.is_traced = order_ != Order::plain;
  variant_.is_sampled = is_reported_ && !call_.is_exact() && call_.procedure.marks.size > 0 &&
                        items_ <= batch && std::has_single_bit(static_cast<std::size_t>(state_.calls + 1));
  kernels_ = &state_.kernels.get(session_, call_, work_.folds, variant_);
  group_ = call_.is_exact() ? call_.launch.group_size
                            : group_size(session_.device(), kernels_->run, work_.folds, wanted_group());
  measurements_.builds = {state_.kernels.counts.built - earlier.built,
                          state_.kernels.counts.from_cache - earlier.from_cache};
  measurements_.call.phases.build += watch.seconds();
}

/// A group holds its place until its slowest item ends, so loops get small groups.
std::size_t DeviceRun::wanted_group() const {
  if (const auto forced = environment("GPUPP_X_GROUP"); !forced.empty()) return atoi(forced.data());
  const List<Mark>& marks = call_.procedure.marks;
  const bool has_loop = std::any_of(marks.begin(), marks.end(), [](const Mark& mark) { return mark.loop; });
  const Device& device = session_.device();
  if (!device.is_gpu || items_ < Count{512} * device.compute_units) return 64;
  return has_loop ? 128 : 256;
}

void DeviceRun::place(Region region) {
  const bool is_contested = is_split() && region.is_written() && !region.is_sliced;
  region.is_input |= is_contested;
  Placed& placed = placed_.emplace_back(copies_.place(region));
  copies_.locate(placed);
  copies_.upload(session_.queue(), placed);
  if (is_contested) copies_.keep_original(placed);
}

/// Gives the regions that are left: those that can be cut by items.
std::vector<const Region*> DeviceRun::place_shared_regions() {
  std::size_t bytes = 0;
  for (const Region& region : work_.regions) bytes += slice_of(call_, region, {0, items_}).bytes.size();
  session_.require_room(bytes);
  std::vector<const Region*> sliced;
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
int DeviceRun::wave_count(const std::vector<const Region*>& sliced) const {
  constexpr std::size_t wave_bytes = std::size_t{4} << 20;
  constexpr std::size_t most_waves = 32;
  const auto is_written = [](const Region* region) { return region->is_written(); };
  const auto written = std::count_if(work_.regions.begin(), work_.regions.end(),
                                     [&](const Region& region) { return is_written(&region); });
  if (variant_.is_traced || variant_.is_sampled || call_.is_exact() || is_split() || !work_.folds.empty() ||
      items_ > batch || std::count_if(sliced.begin(), sliced.end(), is_written) != written)
    return 1;
  std::size_t bytes = 0;
  for (const Region* region : sliced) {
    if (region->bytes.size() > session_.device().max_buffer_bytes) return 1;
    bytes += region->bytes.size() * ((region->is_input ? 1 : 0) + (region->is_written() ? 1 : 0));
  }
  // A wave should fill the device.
  const std::size_t filling = items_ / (Count{1024} * session_.device().compute_units);
  if (const auto forced = environment("GPUPP_X_WAVE"); !forced.empty())
    return static_cast<int>(
        std::max<std::size_t>(1, std::min({bytes / (atoi(forced.data()) << 20), filling, most_waves})));
  return static_cast<int>(std::max<std::size_t>(1, std::min({bytes / wave_bytes, filling, most_waves})));
}

void DeviceRun::run_in_waves(const std::vector<const Region*>& sliced, int waves) {
  if (!placed_.empty()) session_.finish();
  queues_ = std::min(waves, Session::queue_count);
  const Count wave_items = parts(parts(items_, waves), group_) * group_;
  for (Count begin = 0, wave = 0; begin < items_; begin += wave_items, ++wave) {
    const ItemRange items{begin, std::min(begin + wave_items, items_)};
    cl_command_queue queue = session_.queue(static_cast<int>(wave % queues_));
    std::vector<Placed> slices;
    for (const Region* region : sliced) {
      const Placed& slice = slices.emplace_back(copies_.place(slice_of(call_, *region, items)));
      copies_.locate(slice);
      copies_.upload(queue, slice);
    }
    run_kernel(queue, items);
    for (const Placed& slice : slices) copies_.download(queue, slice);
    check(clFlush(queue), "clFlush");
  }
}

void DeviceRun::run_kernel(cl_command_queue queue, ItemRange items) {
  Kernel& kernel = kernels_->run;
  push_parameters(kernel, call_, variant_, items, copies_.locations);
  if (!work_.folds.empty()) push_folds(kernel, work_.folds, group_, fold_records_);
  if (variant_.is_traced) state_.balancer->push_traces(kernel, order_ == Order::ordered);
  if (variant_.is_sampled) kernel.push(samples_, sample_spacing(items_));
  const bool is_timed = variant_.is_traced || is_split() || is_reported_ || call_.is_exact();
  if (Event event = kernel.run(queue, items.size(), group_, is_timed))
    kernel_events_.push_back(std::move(event));
  work_.residents.note_device_writes();
}

void DeviceRun::fold_further(std::size_t count) {
  const Folds& folds = work_.folds;
  Kernel& kernel = kernels_->fold.value();
  const std::size_t group = group_size(session_.device(), kernel, folds, session_.device().is_gpu ? 256 : 64);
  // More than one batch comes down to one record each, so that the batches' records are of one level.
  const std::size_t wanted = items_ > batch ? 1 : most_host_folds;
  if (count > wanted && spare_fold_records_ == nullptr)
    spare_fold_records_ = session_.borrow(parts(count, 4 * group) * folds.record_size());
  for (cl_mem from = fold_records_, to = spare_fold_records_;; std::swap(from, to)) {
    folded_buffer_ = from;
    fold_count_ = count;
    if (count <= wanted) return;
    push_folds(kernel.push(from, static_cast<cl_uint>(count)), folds, group, to);
    kernel.run(session_.queue(), parts(count, 4), group);
    count = parts(count, 4 * group);
  }
}

void DeviceRun::collect_folds() {
  if (fold_count_ == 0) return;
  const std::size_t bytes = std::exchange(fold_count_, 0) * work_.folds.record_size();
  folded_.resize(folded_.size() + bytes);
  session_.read_now(folded_buffer_, &folded_[folded_.size() - bytes], bytes);
}

void DeviceRun::run_at_once() {
  const auto records_of = [&](Count items) { return variant_.is_traced ? items : parts(items, group_); };
  if (!work_.folds.empty())
    fold_records_ = session_.borrow(records_of(std::min(items_, batch)) * work_.folds.record_size());
  if (variant_.is_sampled) {
    sampled_passes_.resize(parts(parts(items_, LaneSample::lanes), sample_spacing(items_)) *
                           LaneSample::lanes * call_.procedure.marks.size);
    samples_ = session_.borrow_zeroed(sampled_passes_.size() * sizeof(float));
  }
  if (order_ == Order::ordered && has_forecast()) {
    state_.balancer->forecast(items_, pivot());
    state_.balancer->sort(items_);
  }
  const Count step = call_.is_exact() ? items_ : batch;
  for (Count begin = 0; begin < items_; begin += step) {
    const ItemRange items{begin, begin + std::min(step, items_ - begin)};
    collect_folds();
    run_kernel(session_.queue(), items);
    if (!work_.folds.empty()) fold_further(records_of(items.size()));
  }
  if (variant_.is_traced) state_.balancer->observe(items_, pivot(), order_ == Order::ordered);
}

void DeviceRun::start() {
  choose_order();
  build();
  const Stopwatch watch;
  if (variant_.is_traced) {
    Balancer& balancer = state_.balancer.value();
    balancer.set_timed(is_split() || is_reported_);
    balancer.reserve(call_.launch.items);
    if (balance_ == Balance::automatic && state_.policy.starts_afresh()) balancer.forget();
    // The device sorts while the host fills the first pieces to copy.
    if (order_ == Order::ordered && !has_forecast()) balancer.sort(items_);
  }
  const std::vector<const Region*> sliced = place_shared_regions();
  if (const int waves = wave_count(sliced); waves > 1) {
    run_in_waves(sliced, waves);
  } else {
    for (const Region* region : sliced) place(slice_of(call_, *region, {0, items_}));
    // Host threads are about to write what is being copied in. The report tells copying from computing.
    if (is_split() || is_reported_) session_.finish();
    measurements_.call.phases.copy_in = watch.seconds();
    run_at_once();
  }
  if (is_split()) check(clFlush(session_.queue()), "clFlush");
  start_seconds_ = watch.seconds();
}

void DeviceRun::learn(double seconds) {
  CallRecord& call = measurements_.call;
  Outcome outcome{order_, static_cast<double>(items_), seconds, call.phases.kernel, measurements_.is_cold,
                  survey_};
  if (variant_.is_traced) {
    call.source_lane_use = survey_.source_lane_use;
    call.lane_use = survey_.lane_use;
    measurements_.balancing_bytes = static_cast<long long>(state_.balancer->bytes());
  }
  if (balance_ != Balance::off) state_.policy.record(outcome);
  if (order_ != Order::ordered) return;
  call.prediction_accuracy = survey_.accuracy;
  if (const auto source = state_.policy.source_kernel_seconds(survey_))
    call.kernel_seconds_saved = *source - call.phases.kernel;
}

std::vector<std::byte> DeviceRun::finish(double hidden_seconds) {
  const Stopwatch watch;
  for (const Placed& placed : placed_) copies_.download(session_.queue(), placed);
  session_.staging().complete();
  collect_folds();
  if (variant_.is_traced) survey_ = state_.balancer->survey(items_);
  session_.finish(queues_);

  Phases& phases = measurements_.call.phases;
  for (const Event& event : kernel_events_) phases.kernel += seconds_of(event);
  if (variant_.is_traced) phases.balancing = state_.balancer->take_seconds();
  const double seconds =
      start_seconds_ + std::min(hidden_seconds, phases.kernel + phases.balancing) + watch.seconds();
  phases.kernel = std::min(phases.kernel, seconds);  // The kernels of waves overlap.
  phases.copy_out = std::max(0.0, seconds - phases.copy_in - phases.kernel - phases.balancing);
  if (call_.is_exact()) session_.device().execution_seconds = phases.kernel;
  if (variant_.is_sampled) {
    session_.read_now(samples_, sampled_passes_.data(), sampled_passes_.size() * sizeof(float));
    measurements_.sample = summarise_sample(call_.procedure.marks, sampled_passes_);
  }
  measurements_.call.order = order_;
  measurements_.traffic = std::move(copies_.traffic);
  measurements_.is_cold = session_.setups() != earlier_setups_ || variant_.is_sampled;
  learn(seconds);
  ++state_.calls;
  has_finished_ = true;
  return std::move(folded_);
}

}  // namespace gpupp::detail
