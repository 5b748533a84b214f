#include "preproc/engine/expand/scanning.h"

#include <algorithm>

namespace gpupp {
namespace {

/// The encoded text, and the way back from its offsets.
class Subject {
 public:
  Subject(const VisibleText& visible, const Unit& unit, const SourceManager& sources)
      : visible_(visible), unit_(unit), sources_(sources) {
    for (const char byte : visible.text()) {
      if (byte == '\n' || byte == '\t' || byte == '\\') {
        codes_.push_back(static_cast<std::uint32_t>(text_.size()));
        text_ += '\\';
      }
      text_ += byte == '\n' ? 'n' : byte == '\t' ? 't' : byte;
    }
  }

  [[nodiscard]] std::string_view text() const { return text_; }

  [[nodiscard]] std::size_t visible_offset(std::size_t offset) const {
    return offset - (std::ranges::lower_bound(codes_, offset) - codes_.begin());
  }

  [[nodiscard]] Range visible_range(scanner::Extent extent) const {
    return {visible_offset(extent.begin), visible_offset(extent.end)};
  }

  std::string prolog_text(const scanner::Value& value, Target& target) const {
    if (value.kind == scanner::Value::Kind::atom) return scanner::quoted_atom(value.text);
    if (value.kind == scanner::Value::Kind::extent) {
      target.passes_source = true;
      const Span span = source_span(visible_range(value.extent));
      return '[' + std::to_string(span.begin) + ',' + std::to_string(span.end) + ']';
    }
    std::string list = "[";
    for (const scanner::Value& item : value.items)
      list += (list.size() > 1 ? "," : "") + prolog_text(item, target);
    return list + ']';
  }

 private:
  [[nodiscard]] Span source_span(Range range) const {
    const Range raw = visible_.raw_range(range);
    const Location begin = unit_.text.location_at(raw.begin);
    if (raw.size() == 0) return {begin, begin};
    const Location last = unit_.text.location_at(raw.end - 1);
    if (!sources_.is_valid(Span{begin, last + 1})) {
      throw Error(begin, "this construct begins in one file and ends in another").note(last, "it ends here");
    }
    return {begin, last + 1};
  }

  const VisibleText& visible_;
  const Unit& unit_;
  const SourceManager& sources_;
  std::string text_;
  std::vector<std::uint32_t> codes_;  ///< Where each two-character code starts.
};

}  // namespace

Scanners::Scanners(const Unit& unit, const SourceManager& sources) : unit_(unit), sources_(sources) {
  for (const std::string& name : unit.meta.scanners) add(name);
  if (unit.meta.parse_mode) return;
  for (const std::string& name : unit.prelude_scanners) add(name);
}

void Scanners::add(const std::string& name) {
  const auto entry = unit_.meta.patterns.find(name);
  if (entry == unit_.meta.patterns.end()) return;
  const Definition& definition = entry->second;
  if (std::ranges::count(definitions_, definition.location) > 0) return;
  try {
    patterns_.emplace_back(definition.text.text());
  } catch (const scanner::PatternError& error) {
    throw Error(definition.text.location_at(std::min(error.offset, definition.text.size())), error.what());
  }
  definitions_.push_back(definition.location);
  use_seed_ = use_seed_ || definition.text.text().find("random") != std::string::npos;
}

std::vector<Target> Scanners::scan(const VisibleText& text, std::uint64_t seed, bool with_trace) const {
  if (patterns_.empty() && !unit_.meta.parse_mode) return {};
  const Subject subject(text, unit_, sources_);
  std::vector<scanner::Match> matches;
  try {
    const auto mode = unit_.meta.parse_mode ? scanner::Mode::parse : scanner::Mode::scan;
    matches = scanner::scan(patterns_, subject.text(), {mode, seed});
  } catch (const scanner::ScanError& failure) {
    Error error(text.location_at(subject.visible_offset(failure.offset)), failure.what());
    if (failure.scanner < patterns_.size())
      error.note(definitions_[failure.scanner], "the pattern is defined here");
    throw Error(error);
  }

  std::vector<Target> targets;
  for (const scanner::Match& match : matches) {
    const scanner::Pattern& pattern = patterns_[match.scanner];
    if (match.target.size() == 0 && match.target.end < subject.text().size() && !pattern.asserts_fact())
      continue;
    Target& target = targets.emplace_back();
    target.range = subject.visible_range(match.target);
    target.pattern = &pattern;
    target.definition = definitions_[match.scanner];
    for (const scanner::Value& value : match.arguments)
      target.arguments.push_back(subject.prolog_text(value, target));
    if (!with_trace) continue;
    target.trace = pattern.name() + " matches " +
                   scanner::quoted_atom(subject.text().substr(match.target.begin, match.target.size())) +
                   " as gid " + std::to_string(match.gid) + '\n' +
                   scanner::format_captures(match.captures, 4);
  }
  return targets;
}

std::vector<std::size_t> Scanners::find_in_hidden(const VisibleText& hidden) const {
  if (patterns_.empty() || hidden.text().empty()) return {};
  const Subject subject(hidden, unit_, sources_);
  std::vector<std::size_t> offsets;
  try {
    for (const scanner::Match& match : scanner::scan(patterns_, subject.text())) {
      if (match.target.size() == 0 || patterns_[match.scanner].asserts_fact()) continue;
      offsets.push_back(subject.visible_offset(match.target.begin));
    }
  } catch (const scanner::ScanError& failure) {
    // Text that no compiler may ever read is no reason to stop; it counts as a construct.
    offsets.push_back(subject.visible_offset(failure.offset));
  }
  return offsets;
}

}  // namespace gpupp
