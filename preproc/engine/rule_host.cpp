#include "preproc/engine/rule_host.h"

#include <algorithm>
#include <climits>
#include <set>
#include <stdexcept>

namespace gpupp {

Error to_error(const prolog::Message& message) {
  Error error(message.place, message.text);
  for (const prolog::Note& note : message.notes) error.note(note.place, note.text);
  return error;
}

std::string_view RuleHost::text(prolog::Place begin, prolog::Place end) {
  if (!sources_.is_valid(Span{begin, end})) {
    throw std::invalid_argument('[' + std::to_string(begin) + ',' + std::to_string(end) +
                                "] is no span of a file");
  }
  return sources_.text({begin, end});
}

prolog::Place RuleHost::add_text(std::string name, std::string text) {
  return sources_.add_text(std::move(name), std::move(text)).begin;
}

RuleHost::Position RuleHost::position(prolog::Place place) {
  if (!sources_.is_valid(place))
    throw std::invalid_argument(std::to_string(place) + " is no location in a file");
  const gpupp::Position found = sources_.position(place);
  return {std::string(found.file), static_cast<std::size_t>(found.line),
          static_cast<std::size_t>(found.column)};
}

prolog::Place RuleHost::locate(const Position& position, bool may_read) {
  const auto narrow = [](std::size_t number) {
    return static_cast<int>(std::min<std::size_t>(number, INT_MAX));
  };
  return sources_.locate({position.file, narrow(position.line), narrow(position.column)},
                         may_read ? (working_folder_ / position.file).string() : "");
}

std::string_view RuleHost::line_text(prolog::Place place) {
  position(place);  // Throws if it is in no file.
  return sources_.line_text(place);
}

std::optional<RuleHost::Macro> RuleHost::macro_at(prolog::Place place, std::string_view name) {
  const gpupp::Macro* macro = unit_ == nullptr ? nullptr : unit_->macros.find(name, place);
  if (macro == nullptr) return std::nullopt;
  return Macro{macro->parameters, macro->body.begin, macro->body.end};
}

std::vector<RuleHost::Block> RuleHost::plan_blocks() {
  std::vector<Block> blocks;
  if (unit_ == nullptr) return blocks;
  for (const PlanBlock& block : unit_->plan_blocks) {
    blocks.push_back({block.kind == PlanBlock::Kind::gpu, block.span.begin, block.span.end});
  }
  return blocks;
}

std::vector<std::pair<prolog::Place, prolog::Place>> RuleHost::input_spans() {
  if (unit_ == nullptr || !input_spans_.empty()) return input_spans_;
  std::set<Index> seen;
  for (Index index = unit_->first_segment; index < unit_->segments.size(); ++index) {
    const Segment& segment = unit_->segments[index];
    if (segment.in_hidden_header || unit_->files[segment.file].is_own || !seen.insert(segment.file).second)
      continue;
    const Span span = sources_.file_span(unit_->text.location_at(segment.range.begin));
    input_spans_.emplace_back(span.begin, span.end);
  }
  return input_spans_;
}

}  // namespace gpupp
