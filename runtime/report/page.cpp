// One page without scripts or links to other files. Each loop gets the answer first and the evidence after.
#include <algorithm>

#include "runtime/report/charts.h"
#include "runtime/report/findings.h"
#include "runtime/report/formats.h"
#include "runtime/report/markup.h"
#include "runtime/report/style.h"
#include "runtime/report/text.h"

namespace gpupp::detail::report {
namespace {

constexpr std::size_t most_divergent_lines = 8;

std::string place(const std::string& file, int line) { return file + ":" + std::to_string(line); }
std::string short_place(const std::string& file, int line) {
  return place(file.substr(file.rfind('/') + 1), line);
}

Markup part(const char* heading, const Markup& explanation, const Markup& body) {
  return html("<h3>{}</h3>\n<p class=\"soft\">{}</p>\n{}\n", {heading, explanation, body});
}

Markup table(std::initializer_list<const char*> headings, const Markup& rows) {
  Markup cells;
  for (const char* heading : headings) cells += html("<th>{}</th>", {heading});
  return html("<div class=\"wide\"><table>\n<tr>{}</tr>\n{}</table></div>", {cells, rows});
}

Markup cell(const Markup& content) { return html("<td>{}</td>", {content}); }
Markup row(std::initializer_list<Markup> cells) {
  Markup all;
  for (const Markup& one : cells) all += one;
  return html("<tr>{}</tr>\n", {all});
}

Markup gauge(const char* colour, double share) {
  return html(R"(<td class="gauge"><div class="{}" style="width:{}%"></div></td>)",
              {colour, 100 * std::clamp(share, 0.0, 1.0)});
}

Markup key(const char* colour, const char* label) {
  return html("<span class=\"key {}\">{}</span> ", {colour, label});
}

Markup with_code(const std::string& text) {
  Markup result;
  bool is_code = false;
  for (std::size_t begin = 0; begin <= text.size(); is_code = !is_code) {
    const std::size_t end = std::min(text.find('`', begin), text.size());
    result += html(is_code ? "<code>{}</code>" : "{}", {text.substr(begin, end - begin)});
    begin = end + 1;
  }
  return result;
}

/// The phases that took time, start-up aside.
std::vector<Slice> running_slices(const LoopRecord& loop) {
  std::vector<Slice> all = slices(loop.phases, loop.seconds);
  all.erase(all.begin());
  std::erase_if(all, [](const Slice& slice) { return slice.seconds <= 0; });
  return all;
}

double per_call(const LoopRecord& loop, double total) {
  return share_of(total, static_cast<double>(loop.calls));
}

Markup verdict(const LoopRecord& loop) {
  const std::vector<Slice> all = running_slices(loop);
  if (all.empty()) return {};
  const Slice& largest = *std::max_element(
      all.begin(), all.end(), [](const Slice& a, const Slice& b) { return a.wall_seconds < b.wall_seconds; });
  Markup text = html("<b>{}: {}</b> of the running time.",
                     {largest.label, percent_text(share_of(largest.wall_seconds, running_seconds(loop)))});
  if (used_device(loop) && loop.phases.host > 0 && largest.key != std::string_view("host")) {
    text += " Host threads work for " + percent_text(share_of(loop.phases.host, running_seconds(loop))) +
            " of it.";
  }
  if (loop.before && loop.after) {
    text += html(" Balancing takes lane use from <b>{} to {}</b>.",
                 {percent_text(loop.before->lane_use), percent_text(loop.after->lane_use)});
  }
  Markup result = html("<p class=\"verdict\">{}</p>\n", {text});
  for (const Advice& one : advice(loop)) {
    result += html("<p class=\"advice\"><b>{}</b> {}</p>\n", {with_code(one.finding), with_code(one.remedy)});
  }
  return result;
}

Markup figures(const LoopRecord& loop) {
  Markup all;
  const auto add = [&all](const char* name, const std::string& value) {
    all += html("<div><dt>{}</dt><dd>{}</dd></div>", {name, value});
  };
  add("Calls", count_text(loop.calls));
  add("Iterations a call", count_text(loop.items / std::max(1LL, loop.calls)));
  add("Running time", seconds_text(running_seconds(loop)));
  add("Mean call", seconds_text(per_call(loop, running_seconds(loop))));
  if (loop.phases.build > 0) add("Start-up", seconds_text(loop.phases.build));
  if (loop.ordered_calls > 0) {
    const double gain = loop.kernel_seconds_saved - loop.phases.balancing;
    add(gain < 0 ? "Balancing lost" : "Balancing saved", "≈ " + seconds_text(gain < 0 ? -gain : gain));
  }
  return html("<dl>{}</dl>\n", {all});
}

Markup time_by_phase(const LoopRecord& loop) {
  Markup rows;
  for (const Slice& slice : running_slices(loop)) {
    const double share = share_of(slice.seconds, running_seconds(loop));
    rows += row({cell(slice.label), gauge(slice.key, share), cell(percent_text(share)),
                 cell(seconds_text(per_call(loop, slice.seconds))), cell(seconds_text(slice.seconds))});
  }
  std::string explanation;
  if (used_device(loop)) {
    explanation = "Start-up is left out: " + count_text(loop.kernels_built, "kernel") + " built, " +
                  count_text(loop.kernels_from_cache) + " from the cache.";
    if (loop.phases.host > 0)
      explanation += " In a split, host threads and the device work at the same time.";
  }
  return part("Time by phase", explanation, table({"Phase", "", "Share", "Mean call", "All calls"}, rows));
}

Markup time_by_call(const LoopRecord& loop) {
  if (loop.history.size() < 2) return {};
  std::string explanation = "Without start-up.";
  if (loop.ordered_calls > 0)
    explanation += " The " + count_text(loop.ordered_calls, "balanced call") + " are underlined.";
  if (std::ssize(loop.history) < loop.calls) {
    explanation +=
        " Shown: " + count_text(std::ssize(loop.history)) + " of " + count_text(loop.calls, "call") + ".";
  }
  Markup body = time_chart(loop.history);
  for (const Slice& slice : running_slices(loop)) body += key(slice.key, slice.label);
  return part("Time by call", explanation, body);
}

Markup split(const LoopRecord& loop) {
  if (!used_device(loop) || loop.phases.host <= 0 || loop.history.empty()) return {};
  const Series device{"kernel", [](const CallRecord& call) { return std::optional(call.device_share); }};
  return part("Split between device and host",
              "The device's share of the predicted work ends at " +
                  percent_text(loop.history.back().device_share) + ". The rest goes to " +
                  count_text(loop.host_threads, "host thread") + ".",
              share_chart(loop.history, "The device's share of each call", {device}));
}

Markup lane_use(const LoopRecord& loop) {
  if (!loop.before && !loop.after) return {};
  const double worst =
      std::min(loop.before ? loop.before->lane_use : 1, loop.after ? loop.after->lane_use : 1);
  const auto picture = [worst](const char* order, const std::optional<LaneSample>& sample) -> Markup {
    if (!sample) return {};
    return html(
        "<figure><figcaption>{}: lanes work <b>{}</b> of the time <span class=\"soft\">(call {})</span>"
        "</figcaption>{}</figure>\n",
        {order, percent_text(sample->lane_use), count_text(sample->call), lane_picture(*sample, worst)});
  };
  return part("Lane use",
              "A GPU runs groups of neighbouring iterations in lockstep, so a group lasts as long as its "
              "slowest lane. "
              "Here sampled groups follow each other from left to right, a row for each lane. "
              "A shorter strip does the same work in less time.",
              html("{}{}{}{}", {picture("Source order", loop.before), picture("Balanced order", loop.after),
                                key("busy", "Working"), key("idle", "Waiting for another lane")}));
}

Markup divergence(const LoopRecord& loop) {
  const std::vector<DivergentLine> lines = divergent_lines(loop);
  if (lines.empty()) return {};
  Markup rows;
  for (std::size_t at = 0; at < std::min(lines.size(), most_divergent_lines); ++at) {
    const DivergentLine& line = lines[at];
    const MarkRecord& mark = *line.mark;
    rows += row({html(R"(<td><code>{}</code><small title="{}">{}</small></td>)",
                      {mark.text, place(mark.file, mark.line), short_place(mark.file, mark.line)}),
                 gauge("before", line.idle_share), cell(percent_text(line.idle_share)),
                 cell(percent_text(line.lane_use_before)),
                 cell(line.lane_use_after ? percent_text(*line.lane_use_after) : "–")});
  }
  return part("Lines that diverge most",
              "Waiting is the share of all lane time, in source order, that is lost while other lanes run "
              "this line's "
              "branch or loop body.",
              table({"Line", "", "Waiting", "Lane use before", "After"}, rows));
}

Markup predictions(const LoopRecord& loop) {
  const std::optional<double> accuracy = prediction_accuracy(loop);
  if (!accuracy) return {};
  const std::vector<Series> series{
      {"before", [](const CallRecord& call) { return call.source_lane_use; }},
      {"busy", [](const CallRecord& call) { return call.lane_use; }},
      {"prediction", [](const CallRecord& call) { return call.prediction_accuracy; }}};
  return part("Predictions",
              "Predicted costs are " + percent_text(*accuracy) +
                  " accurate on average: 100% less their absolute error over the total cost.",
              html("{}{}{}{}", {share_chart(loop.history, "Accuracy and lane use of each call", series),
                                key("prediction", "Accuracy"), key("busy", "Lane use as run"),
                                key("before", "Lane use in source order")}));
}

Markup copies(const LoopRecord& loop) {
  if (!used_device(loop) || loop.arrays.empty()) return {};
  const double total = static_cast<double>(loop.bytes_in + loop.bytes_out);
  Markup rows;
  for (const ArrayRecord& array : loop.arrays) {
    rows += row({html(array.resident ? "<td><code>{}</code> <span class=\"soft\">resident</span></td>"
                                     : "<td><code>{}</code></td>",
                      {array.name}),
                 gauge("copy_in", share_of(static_cast<double>(array.bytes_in + array.bytes_out), total)),
                 cell(bytes_text(array.bytes_in)), cell(bytes_text(array.bytes_out))});
  }
  return part("Copies", bytes_text(total) + " in all, " + bytes_text(per_call(loop, total)) + " a call.",
              table({"Array", "", "To the device", "Back"}, rows));
}

Markup way(const LoopRecord& loop) {
  if (*loop.latest.reason == '\0') return {};
  return part(
      "Way to run",
      std::string("The last call's way was \"") + way_of(loop.latest) + "\": " + loop.latest.reason + ".",
      {});
}

Markup safety(const LoopRecord& loop) {
  if (loop.arrays.empty()) return {};
  const auto words = [](std::string word) {
    std::ranges::replace(word, '_', ' ');
    return cell(word);
  };
  Markup rows;
  for (const ArrayRecord& array : loop.arrays)
    rows += row({html("<td><code>{}</code></td>", {array.name}), words(array.meetings), words(array.bounds)});
  return part(
      "Proved or checked",
      "What is proved costs the kernel nothing. What is checked is tested at each access, in every call.",
      table({"Array", "Iterations do not meet", "Accesses stay within it"}, rows));
}

Markup loop_section(const LoopRecord& loop, const std::string& anchor) {
  Markup body;
  for (const auto write : {verdict, figures, way, time_by_phase, time_by_call, split, lane_use, divergence,
                           predictions, copies, safety}) {
    body += write(loop);
  }
  const std::string device = used_device(loop) ? loop.device : count_text(loop.host_threads, "host thread");
  return html("<section id=\"{}\">\n<h2>{}</h2>\n<p class=\"soft\">{} on {}</p>\n{}</section>\n",
              {anchor, short_place(loop.file, loop.line), place(loop.file, loop.line), device, body});
}

Markup overview_row(const LoopRecord& loop, const std::string& anchor, double all_seconds) {
  return row({html(R"(<td><a href="#{}">{}</a><small>{}</small></td>)",
                   {anchor, short_place(loop.file, loop.line), loop.device}),
              gauge("kernel", share_of(running_seconds(loop), all_seconds)),
              cell(seconds_text(running_seconds(loop))), cell(seconds_text(loop.phases.build)),
              cell(count_text(loop.calls))});
}

}  // namespace

std::string html_report(const std::vector<LoopRecord>& loops) {
  std::vector<const LoopRecord*> by_time;
  double running = 0;
  double start_up = 0;
  for (const LoopRecord& loop : loops) {
    by_time.push_back(&loop);
    running += running_seconds(loop);
    start_up += loop.phases.build;
  }
  std::sort(by_time.begin(), by_time.end(),
            [](const auto* a, const auto* b) { return running_seconds(*a) > running_seconds(*b); });

  Markup rows;
  Markup sections;
  for (std::size_t at = 0; at < by_time.size(); ++at) {
    const std::string anchor = "loop-" + std::to_string(at + 1);
    rows += overview_row(*by_time[at], anchor, running);
    sections += loop_section(*by_time[at], anchor);
  }
  const Markup overview =
      loops.size() < 2
          ? Markup()
          : html("<section>{}</section>\n", {table({"Loop", "", "Running time", "Start-up", "Calls"}, rows)});
  std::string summary = "No loop ran.";
  if (!loops.empty()) {
    summary = count_text(std::ssize(loops), "loop") + " ran for " + seconds_text(running) +
              (start_up > 0 ? ", after " + seconds_text(start_up) + " of start-up." : ".");
  }
  return html(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>gpupp report</title>
<style>{}</style>
</head>
<body>
<h1>gpupp report</h1>
<p class="soft">{}</p>
{}{}</body>
</html>
)",
              {html(style_sheet), summary, overview, sections})
      .source();
}

}  // namespace gpupp::detail::report
