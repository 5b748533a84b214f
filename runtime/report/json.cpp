#include <array>
#include <charconv>
#include <cmath>
#include <initializer_list>
#include <string_view>

#include "runtime/report/findings.h"
#include "runtime/report/formats.h"
#include "runtime/report/text.h"

namespace gpupp::detail::report {
namespace {

/// A value, already encoded.
struct Json {
  std::string text = "null";

  Json() = default;
  Json(bool value) : text(value ? "true" : "false") {}
  Json(int value) : text(std::to_string(value)) {}
  Json(long long value) : text(std::to_string(value)) {}
  Json(const char* bytes) : Json(std::string(bytes)) {}
  Json(std::optional<double> value) : Json(value.value_or(NAN)) {}

  Json(double value) {
    if (!std::isfinite(value)) return;
    std::array<char, 32> digits{};
    text.assign(digits.begin(),
                std::to_chars(digits.begin(), digits.end(), value, std::chars_format::general, 9).ptr);
  }

  Json(const std::string& bytes) : text("\"") {
    for (const unsigned char byte : valid_utf8(bytes)) {
      if (byte < ' ') {
        text += byte < 16 ? "\\u000" : "\\u001";
        text += "0123456789abcdef"[byte % 16];
      } else {
        if (byte == '"' || byte == '\\') text += '\\';
        text += static_cast<char>(byte);
      }
    }
    text += '"';
  }
};

enum class Layout { one_line, line_each };

Json enclose(char open, const std::vector<std::string>& parts, char close, Layout layout) {
  const bool breaks = layout == Layout::line_each && !parts.empty();
  Json json;
  json.text.assign(1, open);
  for (const std::string& part : parts) {
    if (&part != parts.data()) json.text += breaks ? "," : ", ";
    if (breaks) json.text += "\n  ";
    for (const char byte : part) json.text += byte == '\n' ? "\n  " : std::string_view(&byte, 1);
  }
  if (breaks) json.text += '\n';
  json.text += close;
  return json;
}

struct Member {
  const char* key;
  Json value;
};

Json object(const std::vector<Member>& members, Layout layout = Layout::one_line) {
  std::vector<std::string> parts;
  parts.reserve(members.size());
  for (const Member& member : members) parts.push_back(Json(member.key).text + ": " + member.value.text);
  return enclose('{', parts, '}', layout);
}

template <class T>
Json list(const std::vector<T>& elements, Json (*encode)(const T&)) {
  std::vector<std::string> parts;
  parts.reserve(elements.size());
  for (const T& element : elements) parts.push_back(encode(element).text);
  return enclose('[', parts, ']', Layout::line_each);
}

Json encode_phases(const Phases& phases, double seconds) {
  std::vector<Member> members;
  for (const Slice& slice : slices(phases, seconds)) members.push_back({slice.key, slice.seconds});
  return object(members);
}

Json encode_call(const CallRecord& call) {
  const char* order = call.order == Order::plain    ? "plain"
                      : call.order == Order::traced ? "traced"
                                                    : "balanced";
  return object({{"call", call.number},
                 {"iterations", call.items},
                 {"device_iterations", call.device_items},
                 {"device_share", call.device_share},
                 {"order", order},
                 {"seconds", call.seconds},
                 {"phases", encode_phases(call.phases, call.seconds)},
                 {"bytes_in", call.bytes_in},
                 {"bytes_out", call.bytes_out},
                 {"source_lane_use", call.source_lane_use},
                 {"lane_use", call.lane_use},
                 {"prediction_accuracy", call.prediction_accuracy},
                 {"kernel_seconds_saved", call.kernel_seconds_saved},
                 {"way", way_of(call)},
                 {"reason", call.reason}});
}

Json encode_array(const ArrayRecord& array) {
  return object({{"name", array.name},
                 {"bytes_in", array.bytes_in},
                 {"bytes_out", array.bytes_out},
                 {"resident", array.resident},
                 {"meetings", array.meetings},
                 {"bounds", array.bounds}});
}

Json encode_line(const DivergentLine& line) {
  return object({{"file", line.mark->file},
                 {"line", line.mark->line},
                 {"text", line.mark->text},
                 {"idle_share", line.idle_share},
                 {"lane_use_before", line.lane_use_before},
                 {"lane_use_after", line.lane_use_after}});
}

Json encode_advice(const Advice& advice) {
  return object({{"kind", advice.kind}, {"text", advice.finding + " " + advice.remedy}});
}

Json encode_balancing(const LoopRecord& loop) {
  const auto& sample = loop.before ? loop.before : loop.after;
  return object({{"balanced_calls", loop.ordered_calls},
                 {"kernel_seconds_saved", loop.kernel_seconds_saved},
                 {"lane_use_before", loop.before ? Json(loop.before->lane_use) : Json()},
                 {"lane_use_after", loop.after ? Json(loop.after->lane_use) : Json()},
                 {"prediction_accuracy", prediction_accuracy(loop)},
                 {"device_bytes", loop.balancing_bytes},
                 {"lanes", sample ? Json(sample->lanes) : Json()},
                 {"refilled_calls", loop.refilled_calls}});
}

Json encode_split(const LoopRecord& loop) {
  return object({{"device_share", loop.history.empty() ? Json() : Json(loop.history.back().device_share)},
                 {"host_threads", loop.host_threads}});
}

Json encode_loop(const LoopRecord& loop) {
  return object({{"file", loop.file},
                 {"line", loop.line},
                 {"device", loop.device},
                 {"calls", loop.calls},
                 {"iterations", loop.items},
                 {"seconds", loop.seconds},
                 {"phases", encode_phases(loop.phases, loop.seconds)},
                 {"bytes_in", loop.bytes_in},
                 {"bytes_out", loop.bytes_out},
                 {"kernels_built", loop.kernels_built},
                 {"kernels_from_cache", loop.kernels_from_cache},
                 {"way", way_of(loop.latest)},
                 {"reason", loop.latest.reason},
                 {"split", encode_split(loop)},
                 {"balancing", encode_balancing(loop)},
                 {"arrays", list(loop.arrays, encode_array)},
                 {"divergent_lines", list(divergent_lines(loop), encode_line)},
                 {"advice", list(advice(loop), encode_advice)},
                 {"history", list(loop.history, encode_call)}},
                Layout::line_each);
}

}  // namespace

std::string json_report(const std::vector<LoopRecord>& loops) {
  return object({{"format", 1}, {"loops", list(loops, encode_loop)}}, Layout::line_each).text + "\n";
}

}  // namespace gpupp::detail::report
