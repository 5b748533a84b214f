#include "runtime/report/findings.h"

#include <algorithm>
#include <map>
#include <utility>

#include "runtime/report/text.h"

namespace gpupp::detail::report {
namespace {

constexpr double dominant_share = 0.4;
constexpr double poor_lane_use = 0.6;
constexpr double poor_accuracy = 0.5;
constexpr double notable_idle_share = 0.001;
constexpr long long items_to_fill_a_gpu = 16384;
constexpr long long calls_to_learn = 3;

struct LaneTime {
  double useful = 0;
  double spent = 0;

  [[nodiscard]] double idle() const { return spent - useful; }
  void operator+=(const LaneTime& other) {
    useful += other.useful;
    spent += other.spent;
  }
};

LaneTime lane_time(const LoopRecord& loop, const std::optional<LaneSample>& sample, std::size_t mark) {
  if (!sample || mark >= sample->spent_passes.size()) return {};
  const double weight = loop.marks[mark].weight;
  return {weight * sample->useful_passes[mark], weight * sample->spent_passes[mark]};
}

std::optional<Advice> about_device(const LoopRecord& loop) {
  if (used_device(loop) || loop.items == 0) return {};
  return Advice{
      "no_device", "No call ran on a GPU.",
      "If one should have, see what `gpupp --devices` finds, and check `GPUPP_DEVICE` and the loop's MODE."};
}

std::optional<Advice> about_start_up(const LoopRecord& loop) {
  const double share = share_of(loop.phases.build, loop.seconds);
  if (share < 0.5 || !used_device(loop)) return {};
  return Advice{
      "start_up", "Opening the device and preparing kernels took " + percent_text(share) + " of the time.",
      loop.kernels_built > 0
          ? "That is paid once in a run, and the next run finds the kernels in the cache unless "
            "`GPUPP_CACHE_DIR` is empty."
          : "That is paid once in a run. One as short as this may be faster with `GPUPP_DEVICE=host`."};
}

std::optional<Advice> about_copies(const LoopRecord& loop) {
  const double share = share_of(loop.phases.copy_in + loop.phases.copy_out, running_seconds(loop));
  const ArrayRecord* largest = nullptr;
  long long most = 0;
  for (const ArrayRecord& array : loop.arrays) {
    if (array.resident || array.bytes_in + array.bytes_out <= most) continue;
    largest = &array;
    most = array.bytes_in + array.bytes_out;
  }
  if (share < dominant_share || largest == nullptr) return {};
  return Advice{"copies",
                "Copies take " + percent_text(share) + " of the running time, and `" + largest->name +
                    "` is copied most (" + bytes_text(most) + ").",
                "If several calls or loops use it, keep it on the device with `gpupp::resident keep(" +
                    largest->name + ", count);`. Otherwise host threads may be faster."};
}

std::optional<Advice> about_size(const LoopRecord& loop) {
  if (!used_device(loop) || loop.items >= items_to_fill_a_gpu * loop.calls) return {};
  return Advice{
      "few_iterations",
      "A call has " + count_text(loop.items / loop.calls, "iteration") +
          " on average, too few to fill a GPU.",
      "Run a nest as one loop with `collapse(N)`, or pass a false MODE to run small calls on host threads."};
}

std::optional<Advice> about_divergence(const LoopRecord& loop) {
  if (!loop.before || loop.before->lane_use >= poor_lane_use) return {};
  // The samples show what lockstep would have lost.
  if (loop.latest.is_refilled || loop.latest.is_spread) return {};
  if (loop.ordered_calls == 0) {
    const std::string finding =
        "Lanes work only " + percent_text(loop.before->lane_use) + " of the time, and no call was balanced.";
    if (loop.calls <= calls_to_learn) {
      return Advice{
          "few_calls", finding,
          "Balancing learns from earlier calls. If you can estimate each iteration's cost beforehand, "
          "pass it in a `_pivot` array."};
    }
    return Advice{"not_balanced", finding,
                  "Balancing stays off where it does not pay. Compare with `GPUPP_BALANCE=on`."};
  }
  if (!loop.after || loop.after->lane_use >= poor_lane_use) return {};
  const std::string finding =
      "Lanes work only " + percent_text(loop.after->lane_use) + " of the time after balancing";
  if (prediction_accuracy(loop).value_or(1) < poor_accuracy) {
    return Advice{
        "unpredictable", finding + ", because earlier calls say little about an iteration's cost.",
        "If the host can estimate the costs, write them to a `_pivot` array before the call. If the data "
        "moves between calls, keep each element at one index."};
  }
  return Advice{"still_divergent", finding + ": iterations of like cost take different paths.",
                "Look at the lines that diverge most, and move work that their branches share out of them."};
}

std::optional<Advice> about_split(const LoopRecord& loop) {
  double device = 0;
  double host = 0;
  // The earlier calls may be those in which the split was still being tuned.
  for (std::size_t at = loop.history.size() / 2; at < loop.history.size(); ++at) {
    const CallRecord& call = loop.history[at];
    if (call.device_items == 0 || call.device_items == call.items) return {};
    device += call.phases.copy_in + call.phases.balancing + call.phases.kernel + call.phases.copy_out;
    host += call.phases.host;
  }
  if (std::max(device, host) <= 2 * std::min(device, host)) return {};
  const double waiting = 1 - std::min(device, host) / std::max(device, host);
  return Advice{"uneven_split",
                std::string(device < host ? "The device waits for the host threads "
                                          : "The host threads wait for the device ") +
                    percent_text(waiting) + " of the time.",
                std::string(device < host ? "Raise" : "Lower") +
                    " K in `optimized(K)`, or write `optimized(auto)` to have it tuned."};
}

}  // namespace

std::vector<Slice> slices(const Phases& phases, double seconds) {
  const double device = phases.build + phases.copy_in + phases.balancing + phases.kernel + phases.copy_out;
  const double rest = std::max(0.0, seconds - device);
  const double host_alone = std::min(phases.host, rest);
  return {{"build", "Start-up", phases.build, phases.build},
          {"copy_in", "Copies in", phases.copy_in, phases.copy_in},
          {"balancing", "Balancing", phases.balancing, phases.balancing},
          {"kernel", "Kernel", phases.kernel, phases.kernel},
          {"host", "Host threads", phases.host, host_alone},
          {"copy_out", "Copies out", phases.copy_out, phases.copy_out},
          {"other", "Other", rest - host_alone, rest - host_alone}};
}

std::vector<DivergentLine> divergent_lines(const LoopRecord& loop) {
  struct Sums {
    std::size_t worst = 0;
    LaneTime before, after;
  };
  std::map<std::pair<std::string, int>, Sums> sums_by_line;
  LaneTime all;
  for (std::size_t mark = 0; mark < loop.marks.size(); ++mark) {
    const auto place = std::pair(loop.marks[mark].file, loop.marks[mark].line);
    Sums& sums = sums_by_line.try_emplace(place, Sums{mark, {}, {}}).first->second;
    const LaneTime before = lane_time(loop, loop.before, mark);
    if (before.idle() > lane_time(loop, loop.before, sums.worst).idle()) sums.worst = mark;
    sums.before += before;
    sums.after += lane_time(loop, loop.after, mark);
    all += before;
  }

  std::vector<DivergentLine> lines;
  for (const auto& [place, sums] : sums_by_line) {
    const double idle_share = share_of(sums.before.idle(), all.spent);
    if (!(idle_share >= notable_idle_share)) continue;
    lines.push_back({&loop.marks[sums.worst], idle_share, sums.before.useful / sums.before.spent, {}});
    if (sums.after.spent > 0) lines.back().lane_use_after = sums.after.useful / sums.after.spent;
  }
  std::sort(lines.begin(), lines.end(),
            [](const auto& a, const auto& b) { return a.idle_share > b.idle_share; });
  return lines;
}

std::optional<double> prediction_accuracy(const LoopRecord& loop) {
  double sum = 0;
  int count = 0;
  for (const CallRecord& call : loop.history) {
    sum += call.prediction_accuracy.value_or(0);
    count += call.prediction_accuracy ? 1 : 0;
  }
  return count > 0 ? std::optional(sum / count) : std::nullopt;
}

std::vector<Advice> advice(const LoopRecord& loop) {
  std::vector<Advice> all;
  for (const auto about :
       {about_device, about_copies, about_divergence, about_split, about_size, about_start_up}) {
    if (auto one = about(loop)) all.push_back(std::move(*one));
  }
  return all;
}

const char* way_of(const CallRecord& call) {
  if (call.device_items == 0) return "host";
  if (call.is_spread) return call.order == Order::ordered ? "ordered and spread" : "spread";
  if (call.order == Order::ordered) return call.is_refilled ? "ordered and refilled" : "ordered";
  return call.is_refilled ? "refilled" : "plain";
}

}  // namespace gpupp::detail::report
