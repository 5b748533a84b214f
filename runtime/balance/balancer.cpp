#include "runtime/balance/balancer.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace gpupp::detail {
namespace {

constexpr cl_int history_length = 8;
constexpr std::size_t bin_count = 4096;
constexpr std::size_t bytes_an_item = (history_length + 3) * sizeof(cl_uint);
// As in trace.cl and balance.cl.
constexpr double levels_an_octave = 1024;
constexpr double lowest_octave = -40;
constexpr std::size_t paths = 32;
constexpr std::size_t items_a_sorter = 16;

enum KernelName { observe_kernel, forecast_kernel, count_kernel, scan_kernel, scatter_kernel };
constexpr std::array kernel_names = {"observe", "forecast", "count", "scan", "scatter"};

std::size_t with_slack(Count items) { return items + items / 8; }

const Program& balance_program(Session& session, std::size_t group, std::size_t lanes, BuildCounts& counts) {
  const std::string source = "#define GROUP " + std::to_string(group) + "\n#define LANES " +
                             std::to_string(std::min(lanes, group)) + "\n#define HISTORY " +
                             std::to_string(history_length) + "\n#define BINS " + std::to_string(bin_count) +
                             "\n#include <gpupp/balance.cl>\n";
  Program& program = session.library()[source];
  if (!program) program = build_program(session, source, counts);
  return program;
}

}  // namespace

bool Balancer::can_balance(const Device& device, Count items) {
  constexpr Count most_items = Count{1} << 30;
  return items <= most_items && with_slack(items) * bytes_an_item <= device.global_bytes / 4 &&
         with_slack(items) * history_length * sizeof(cl_uint) <= device.max_buffer_bytes &&
         device.local_bytes >= 2 * bin_count * sizeof(cl_uint);
}

Balancer::Balancer(Session& session, std::size_t lanes, BuildCounts& counts)
    : session_(session), most_groups_(static_cast<std::size_t>(session.device().compute_units) * 4) {
  // A kernel's own limit is known only once it is built.
  for (std::size_t limit = std::min<std::size_t>(256, session.device().max_group_size);
       group_ == 0 || limit < group_;) {
    group_ = std::bit_floor(limit);
    kernels_.clear();
    for (const char* name : kernel_names)
      limit = std::min(limit,
                       kernels_.emplace_back(session, balance_program(session, group_, lanes, counts), name)
                           .group_limit());
  }
  const std::vector<cl_uint> zeros(2 * bin_count);
  bins_ = session.allocate(zeros.size() * sizeof(cl_uint));
  session.write_now(bins_.get(), zeros.data(), zeros.size() * sizeof(cl_uint));
  surveys_ = session.allocate(most_groups_ * sizeof(GroupSurvey));
}

void Balancer::reserve(Count items) {
  constexpr Count promised_bytes_an_item = 64;
  if (items <= capacity_ && bytes() <= static_cast<std::size_t>(items * promised_bytes_an_item)) return;
  forget();
  capacity_ = 0;
  for (Memory* memory : {&traces_, &order_, &predicted_, &history_}) memory->reset();
  const std::size_t capacity = with_slack(items);
  for (Memory* memory : {&traces_, &order_, &predicted_})
    *memory = session_.allocate(capacity * sizeof(cl_uint));
  history_ = session_.allocate(capacity * history_length * sizeof(cl_uint));
  capacity_ = capacity;
}

std::size_t Balancer::bytes() const { return capacity_ * bytes_an_item; }

cl_uint Balancer::tiles_for(Count items) const { return parts(parts(items, group_), most_groups_); }

void Balancer::run(Kernel& kernel, std::size_t work_items) {
  if (Event event = kernel.run(session_.queue(queue_), work_items, group_, is_timed_))
    events_.push_back(std::move(event));
}

double Balancer::take_seconds() {
  double seconds = 0;
  for (const Event& event : events_) seconds += seconds_of(event);
  events_.clear();
  return seconds;
}

void Balancer::run_surveying(Kernel& kernel, Count items, const Pivot& pivot) {
  group_surveys_.resize(parts(items, group_ * tiles_for(items)));
  kernel.push(predicted_.get(), surveys_.get(), pivot.location.buffer, pivot.location.offset,
              static_cast<cl_int>(pivot.type));
  run(kernel, group_surveys_.size() * group_);
}

void Balancer::note_levels() {
  session_.read_now(surveys_.get(), group_surveys_.data(), group_surveys_.size() * sizeof(GroupSurvey),
                    queue_);
  top_level_ = 0;
  bottom_level_ = CL_UINT_MAX;
  for (const GroupSurvey& group : group_surveys_) {
    top_level_ = std::max(top_level_, group.top_level);
    bottom_level_ = std::min(bottom_level_, group.bottom_level);
    if (group.changes != 0) sorted_ = 0;
  }
}

void Balancer::forecast(Count items, const Pivot& pivot) {
  run_surveying(kernels_[forecast_kernel].push(static_cast<cl_uint>(items), tiles_for(items), known_), items,
                pivot);
  note_levels();
  predictions_ = items;
}

void Balancer::sort(Count items) {
  if (sorted_ == items) return;
  // The bins span the predicted costs, but are no finer than pays, and lump what is negligible beside the
  // top.
  const double span = std::clamp<double>(top_level_ - std::min(bottom_level_, top_level_),
                                         8 * levels_an_octave, 20 * levels_an_octave);
  const auto bins_a_level = static_cast<cl_float>(static_cast<double>(bin_count) / paths / span);
  const auto push_items = [&](Kernel& kernel) -> Kernel& {
    return kernel.push(static_cast<cl_uint>(items), predictions_, top_level_, bins_a_level, predicted_.get(),
                       bins_.get());
  };
  const std::size_t sorters = parts(items, group_ * items_a_sorter) * group_;
  run(push_items(kernels_[count_kernel]), sorters);
  run(kernels_[scan_kernel].push(bins_.get()), group_);
  run(push_items(kernels_[scatter_kernel]).push(order_.get()), sorters);
  sorted_ = items;
}

void Balancer::push_traces(Kernel& kernel, bool is_ordered) const {
  kernel.push(traces_.get(), order_.get(), cl_int{is_ordered});
}

void Balancer::observe(Count items, const Pivot& pivot, bool is_ordered) {
  depth_ = std::min(depth_ + 1, history_length);
  newest_ = (newest_ + 1) % history_length;
  run_surveying(
      kernels_[observe_kernel].push(static_cast<cl_uint>(items), tiles_for(items), known_, capacity_, newest_,
                                    depth_, cl_int{is_ordered}, traces_.get(), order_.get(), history_.get()),
      items, pivot);
  known_ = predictions_ = items;
}

Survey Balancer::survey(Count items) {
  note_levels();
  const auto total = [&](cl_float GroupSurvey::*field) {
    double sum = 0;
    for (const GroupSurvey& group : group_surveys_) sum += group.*field;
    return sum;
  };
  Survey survey{.depth = depth_, .is_steady = sorted_ == items};
  const double work = total(&GroupSurvey::work);
  if (work <= 0) return survey;
  const double sampled = total(&GroupSurvey::sampled);
  const double lockstep = total(&GroupSurvey::source_lockstep);
  survey.source_lockstep = lockstep / sampled * static_cast<double>(items);
  survey.source_lane_use = work / lockstep;
  survey.lane_use = total(&GroupSurvey::run_work) / total(&GroupSurvey::run_lockstep);
  survey.hindsight_lane_use = work / total(&GroupSurvey::hindsight_lockstep);
  survey.accuracy = std::max(0.0, 1 - total(&GroupSurvey::error) / work);
  survey.peak = std::exp2(top_level_ / levels_an_octave + lowest_octave) / (work / sampled);
  return survey;
}

}  // namespace gpupp::detail
