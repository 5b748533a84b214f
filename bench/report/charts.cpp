// Both charts show speed over the hand-written kernel of the same row, from mean times.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <fstream>
#include <iomanip>
#include <set>
#include <sstream>
#include <stdexcept>

#include "bench/report/report.h"

namespace bench {
namespace {

struct Series {
  const char* column;
  const char* label;
  const char* colour;
};

constexpr std::array<Series, 7> all_series = {{
    {column::gpupp, "gpupp", "#d55e00"},
    {column::sorted, "sorted by last cost", "#0072b2"},
    {column::perfect, "perfect order", "#999999"},
    {column::unbalanced, "gpupp, balancing off", "#e69f00"},
    {column::pinned, "hand-written, pinned", "#56b4e9"},
    {column::boost, "Boost.Compute", "#009e73"},
    {column::openmp, "OpenMP", "#cc79a7"},
}};
constexpr std::size_t headline_series = 3;
constexpr std::array<const char*, 2> modes = {"copies", "resident"};

class Svg {
 public:
  void text(double x, double y, const std::string& words, const char* style = "") {
    body_ << "<text x='" << x << "' y='" << y << "' " << style << '>';
    for (const char letter : words) {
      if (letter == '<' || letter == '>' || letter == '&')
        body_ << "&#" << static_cast<int>(letter) << ';';
      else
        body_ << letter;
    }
    body_ << "</text>\n";
  }

  void box(double x, double y, double width, double height, const char* colour) {
    body_ << "<rect x='" << x << "' y='" << y << "' width='" << width << "' height='" << height << "' fill='"
          << colour << "'/>\n";
  }

  void curve(const std::vector<std::array<double, 2>>& points, const char* colour, double width) {
    if (points.empty()) return;
    body_ << "<polyline fill='none' stroke='" << colour << "' stroke-width='" << width << "' points='";
    for (const auto& [x, y] : points) body_ << x << ',' << y << ' ';
    body_ << "'/>\n";
    for (const auto& [x, y] : points) box(x - width, y - width, 2 * width, 2 * width, colour);
  }

  void heading(const std::string& title, const std::string& subtitle, std::size_t series_count) {
    text(16, 26, title, "font-size='16' font-weight='bold'");
    text(16, 45, subtitle, "fill='#555'");
    for (std::size_t at = 0; at < series_count; at++) {
      const double x = 16 + 165.0 * at;
      box(x, 58, 11, 11, all_series[at].colour);
      text(x + 16, 68, all_series[at].label);
    }
  }

  void save(const std::string& path, double width, double height) const {
    std::ofstream file(path);
    file << "<svg xmlns='http://www.w3.org/2000/svg' width='" << width << "' height='" << height
         << "' viewBox='0 0 " << width << ' ' << height << "' font-family='sans-serif' font-size='12'>\n"
         << "<rect width='100%' height='100%' fill='white'/>\n"
         << body_.str() << "</svg>\n";
    if (!file.flush()) throw std::runtime_error("cannot write " + path);
  }

 private:
  std::ostringstream body_;
};

/// 0 if either column is missing.
double speed(const Results& results, const Row& row, const char* name) {
  const Result* hand = find(results, row, column::hand);
  const Result* result = find(results, row, name);
  return hand != nullptr && result != nullptr ? hand->mean / result->mean : 0;
}

std::string times_text(double ratio) {
  std::ostringstream text;
  text << std::setprecision(3) << ratio << "×";
  return text.str();
}

/// The workloads and sizes that the charts show.
struct Axes {
  std::vector<std::string> workloads;
  std::set<int> sizes;

  explicit Axes(const Results& results) {
    for (const Row& row : rows_of(results)) {
      if (row.mode != modes[0] && row.mode != modes[1]) continue;
      if (std::ranges::find(workloads, row.workload) == workloads.end()) workloads.push_back(row.workload);
      sizes.insert(std::countr_zero(static_cast<unsigned long long>(row.iterations)));
    }
  }
};

constexpr double panel_width = 240;
constexpr double panel_height = 150;

/// The vertical axis is logarithmic, from 1/256 to 32; what is slower lies on its lower edge.
void draw_panel(Svg& svg, double left, double top, const Results& results, Row row, const Axes& axes) {
  const int first = *axes.sizes.begin();
  const int span = std::max(1, *axes.sizes.rbegin() - first);
  const auto x_of = [&](int size) { return left + panel_width * (size - first) / span; };
  const auto y_of = [&](double ratio) {
    return top + panel_height * (5 - std::clamp(std::log2(ratio), -8.0, 5.0)) / 13;
  };
  svg.text(left, top - 6, row.workload + ", " + row.mode, "font-weight='bold'");
  for (const int power : {-8, -6, -4, -2, 0, 2, 4}) {
    const double y = y_of(std::exp2(power));
    svg.box(left, y - 0.5, panel_width, 1, power == 0 ? "#000" : "#ddd");
    const std::string label = (power < 0 ? "1/" : "") + std::to_string(1 << std::abs(power));
    svg.text(left - 6, y + 4, label, "text-anchor='end' font-size='10'");
  }
  for (const int size : axes.sizes)
    svg.text(x_of(size), top + panel_height + 15, count_text(1LL << size),
             "text-anchor='middle' font-size='10'");
  for (auto series = all_series.rbegin(); series != all_series.rend(); ++series) {
    std::vector<std::array<double, 2>> points;
    for (const int size : axes.sizes) {
      row.iterations = 1LL << size;
      if (const double ratio = speed(results, row, series->column); ratio > 0)
        points.push_back({x_of(size), y_of(ratio)});
    }
    svg.curve(points, series->colour, series + 1 == all_series.rend() ? 2.5 : 1.3);
  }
}

}  // namespace

void draw_headline(const Results& results, const std::string& path) {
  const Axes axes(results);
  if (axes.sizes.empty()) return;
  const long long iterations =
      1LL << std::ranges::min(axes.sizes, {}, [](int at) { return std::abs(at - 20); });
  double fastest = 2;
  for (const Row& row : rows_of(results))
    for (std::size_t at = 0; at < headline_series && row.iterations == iterations; at++)
      if (row.mode != "program") fastest = std::max(fastest, speed(results, row, all_series[at].column));

  constexpr double top = 108;
  constexpr double pitch = 44;
  const double unit = 300 / fastest;
  const double height = pitch * axes.workloads.size();
  Svg svg;
  svg.heading("Speed over hand-written OpenCL (the black line)",
              count_text(iterations) + " iterations, steady state, on " + devices_of(results),
              headline_series);
  for (std::size_t side = 0; side < modes.size(); side++) {
    const double left = 110 + 370.0 * side;
    svg.text(left, top - 12, side == 0 ? "copies included" : "data resident", "font-weight='bold'");
    for (std::size_t line = 0; line < axes.workloads.size(); line++) {
      const Row row{axes.workloads[line], modes[side], iterations};
      if (side == 0) svg.text(left - 10, top + pitch * line + 21, row.workload, "text-anchor='end'");
      for (std::size_t at = 0; at < headline_series; at++) {
        const double ratio = speed(results, row, all_series[at].column);
        if (ratio == 0) continue;
        const double y = top + pitch * line + 11.0 * at;
        svg.box(left, y, unit * ratio, 10, all_series[at].colour);
        svg.text(left + unit * std::max(ratio, 1.0) + 5, y + 9, times_text(ratio), "font-size='10'");
      }
    }
    svg.box(left + unit - 0.5, top - 4, 1, height, "#000");
  }
  svg.save(path, 850, top + height + 8);
}

void draw_sizes(const Results& results, const std::string& path) {
  const Axes axes(results);
  if (axes.sizes.empty()) return;
  constexpr int across = 4;
  Svg svg;
  svg.heading("Speed over hand-written OpenCL, by number of iterations",
              "Steady state, on " + devices_of(results), all_series.size());
  int panel = 0;
  double top = 0;
  for (const std::string& workload : axes.workloads) {
    for (const char* mode : modes) {
      const int line = panel / across;
      top = 110 + line * (panel_height + 55);
      draw_panel(svg, 50 + panel++ % across * (panel_width + 55), top, results, {workload, mode, 0}, axes);
    }
  }
  svg.save(path, 25 + across * (panel_width + 55), top + panel_height + 30);
}

}  // namespace bench
