#include "runtime/report/charts.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "runtime/report/findings.h"
#include "runtime/report/text.h"

namespace gpupp::detail::report {
namespace {

constexpr double width = 960;

/// A chart with a column for each call.
class Plot {
 public:
  Plot(const std::vector<CallRecord>& calls, double height)
      : calls_(calls), height_(height), column_(share_of(width - left, static_cast<double>(calls.size()))) {}

  [[nodiscard]] double column() const { return column_; }
  [[nodiscard]] double x(std::size_t call) const {
    return left + (static_cast<double>(call) + 0.5) * column_;
  }
  [[nodiscard]] double y(double share) const { return top + (1 - std::clamp(share, 0.0, 1.0)) * height_; }

  /// `content` over a grid from 0 to `most`.
  [[nodiscard]] Markup frame(const char* label, double most, std::string (*tick_text)(double),
                             const Markup& content) const {
    Markup axes;
    for (const double share : {0.0, 0.5, 1.0}) {
      axes += html(R"(<path class="grid" d="M{} {}H{}"/><text x="{}" y="{}" text-anchor="end">{}</text>)",
                   {left, y(share), width, left - 8, y(share) + 4, tick_text(share * most)});
    }
    axes += html(R"(<text x="{}" y="{}" text-anchor="end">call</text>)", {left - 8, y(0) + 20});
    const std::size_t step = calls_.size() / 12 + 1;
    for (std::size_t at = 0; at < calls_.size() && x(at) < width - 20; at += step) {
      axes += html(R"(<text x="{}" y="{}" text-anchor="middle">{}</text>)",
                   {x(at), y(0) + 20, count_text(calls_[at].number)});
    }
    return html(
        "<div class=\"wide\"><svg role=\"img\" aria-label=\"{}\" viewBox=\"0 0 {} {}\">{}\n{}</svg></div>\n",
        {label, width, y(0) + 26, axes, content});
  }

 private:
  static constexpr double left = 64;
  static constexpr double top = 10;

  const std::vector<CallRecord>& calls_;
  double height_;
  double column_;
};

double call_seconds(const CallRecord& call) { return call.seconds - call.phases.build; }

/// A round time above the calls, but not one that lets a few outliers flatten the rest.
double top_of_scale(const std::vector<CallRecord>& calls) {
  std::vector<double> times(calls.size());
  std::transform(calls.begin(), calls.end(), times.begin(), call_seconds);
  std::sort(times.begin(), times.end());
  const double most = std::max(1e-9, std::min(times.back(), 12 * times[(times.size() - 1) * 9 / 10]));
  const double decade = std::pow(10, std::floor(std::log10(most)));
  return std::ceil(most / decade) * decade;
}

Markup time_column(const Plot& plot, std::size_t at, const CallRecord& call, double most) {
  const double bar = std::min(48.0, plot.column() > 4 ? 0.8 * plot.column() : plot.column());
  Markup pieces;
  double below = 0;
  for (const Slice& slice : slices(call.phases, call.seconds)) {
    if (slice.key == std::string_view("build")) continue;
    const double above = below + slice.wall_seconds / most;
    const double height = plot.y(below) - plot.y(above);
    if (height >= 0.1) {
      pieces += html(R"(<rect class="{}" x="{}" y="{}" width="{}" height="{}"/>)",
                     {slice.key, plot.x(at) - bar / 2, plot.y(above), bar, height});
    }
    below = above;
  }
  if (call.order == Order::ordered) {
    pieces += html(R"(<rect class="busy" x="{}" y="{}" width="{}" height="3"/>)",
                   {plot.x(at) - plot.column() / 2, plot.y(0) + 3, plot.column() + 0.5});
  }
  return html("<g><title>Call {}: {}, {}</title>{}</g>\n",
              {count_text(call.number), seconds_text(call_seconds(call)), count_text(call.items, "iteration"),
               pieces});
}

Markup share_line(const Plot& plot, const std::vector<CallRecord>& calls, const Series& series) {
  Markup line;
  Markup dots;
  bool has_previous = false;
  for (std::size_t at = 0; at < calls.size(); ++at) {
    const std::optional<double> share = series.share(calls[at]);
    if (share) {
      line += html("{}{} {}", {has_previous ? "L" : "M", plot.x(at), plot.y(*share)});
      dots += html(R"(<circle cx="{}" cy="{}" r="{}"><title>Call {}: {}</title></circle>)",
                   {plot.x(at), plot.y(*share), plot.column() > 8 ? 3.0 : 1.5, count_text(calls[at].number),
                    percent_text(*share)});
    }
    has_previous = share.has_value();
  }
  return html("<g class=\"{}\"><path class=\"line\" d=\"{}\"/>{}</g>\n", {series.css_class, line, dots});
}

}  // namespace

Markup time_chart(const std::vector<CallRecord>& calls) {
  if (calls.empty()) return {};
  const Plot plot(calls, 150);
  const double most = top_of_scale(calls);
  Markup columns;
  for (std::size_t at = 0; at < calls.size(); ++at) columns += time_column(plot, at, calls[at], most);
  return plot.frame("Time of each call", most, seconds_text, columns);
}

Markup share_chart(const std::vector<CallRecord>& calls, const char* label,
                   const std::vector<Series>& series) {
  const Plot plot(calls, 100);
  Markup lines;
  for (const Series& one : series) lines += share_line(plot, calls, one);
  return plot.frame(label, 1, percent_text, lines);
}

Markup lane_picture(const LaneSample& sample, double worst_lane_use) {
  const int lanes = sample.lanes;
  constexpr double row = 3;
  std::vector<double> longest(sample.costs.size() / lanes);
  double work = 0;
  for (std::size_t at = 0; at < longest.size() * lanes; ++at) {
    longest[at / lanes] = std::max<double>(longest[at / lanes], sample.costs[at]);
    work += sample.costs[at];
  }
  const double length = std::accumulate(longest.begin(), longest.end(), 0.0);
  const double strip = width * std::min(1.0, share_of(worst_lane_use, sample.lane_use));
  // Different branches run one after the other, so a group takes longer than its costliest lane.
  const double stretch = std::max(1.0, share_of(work, lanes * length * sample.lane_use));
  const double scale = share_of(strip, length * stretch);

  Markup busy;
  Markup borders;
  double x = 0;
  for (std::size_t group = 0; group < longest.size(); ++group) {
    busy += html("M{} 0", {x});
    for (int lane = 0; lane < lanes; ++lane)
      busy += html("H{}v{}", {x + scale * sample.costs[group * lanes + lane], row});
    busy += html("H{}Z\n", {x});
    const double duration = scale * stretch * longest[group];
    x += duration;
    if (duration >= 4) borders += html("M{} 0V{}", {x, row * lanes});
  }
  return html(
      R"(<svg role="img" aria-label="Lanes work {} of the time" viewBox="0 0 {} {}">)"
      R"(<rect class="idle" width="{}" height="{}"/><path class="busy" d="{}"/><path class="border" d="{}"/></svg>)",
      {percent_text(sample.lane_use), width, row * lanes, strip, row * lanes, busy, borders});
}

}  // namespace gpupp::detail::report
