#include "preproc/engine/output/assemble.h"

#include <algorithm>

#include "preproc/engine/output/suspension.h"
#include "preproc/engine/source/diagnostics.h"
#include "preproc/engine/source/lexer.h"

namespace gpupp {
namespace {

using Kind = Segment::Kind;

/// False if `text` ends or continues a conditional that it does not begin, or the other way round.
bool has_whole_conditionals(std::string_view text) {
  int depth = 0;
  Lexer lexer(text);
  for (Token token = lexer.next(); token.kind != TokenKind::end; token = lexer.next()) {
    if (!token.starts_directive()) continue;
    const std::string name = Lexer(lexer).next().spelling();
    if (name.starts_with("if")) ++depth;
    if (depth == 0 && (name.starts_with("el") || name == "endif")) return false;
    if (name == "endif") --depth;
  }
  return depth == 0;
}

class Assembler {
 public:
  Assembler(const Unit& unit, const std::vector<Edit>& edits, Reliance& reliance, const IncludeSearch& search)
      : unit_(unit),
        edits_(edits),
        reliance_(reliance),
        search_(search),
        result_{{}, {}, unit.macros, unit.input.begin} {}

  MetaResult run(const prolog::OutsideLines& outside, const SourceManager& sources) {
    for (const Edit& edit : edits_)
      reliance_.add_file(unit_.segments[unit_.segment_at(edit.range.begin)].file);
    find_covered_conditionals();
    reliance_.finish();
    for (Index file = 0; file < unit_.files.size(); ++file) {
      const std::optional<Error>& fault = unit_.files[file].fault;
      if (fault && reliance_.is_inlined(file)) throw Error(*fault);
    }

    const std::string_view input = sources.text(unit_.input);
    result_.text.append_source(input.substr(0, byte_order_mark_size(input)), unit_.input.begin);
    add_lines(outside.start);
    result_.first_line = result_.text.size();
    if (unit_.names_reent) {
      result_.text.append_generated("#ifndef __REENT__\n#define __REENT__ 1\n#endif\n", no_location);
    }
    add_segments(unit_.first_segment, static_cast<Index>(unit_.segments.size()));
    for (; next_edit_ < edits_.size(); ++next_edit_) result_.text.append(edits_[next_edit_].text);
    // Two, since the input may end in a backslash.
    if (!outside.end.empty()) result_.text.append_generated("\n\n", no_location);
    add_lines(outside.end);
    return std::move(result_);
  }

 private:
  /// How edits cover the lines of a conditional.
  struct Coverage {
    std::vector<const Segment*> lines;
    const Edit* first = nullptr;   ///< The one that covers its first line.
    bool is_cut = false;           ///< Its lines are not all in one edit, nor all outside edits.
    bool is_written_back = false;  ///< It is cut, and a rule wrote the lines that its edit covers.
  };

  void add_lines(const std::vector<prolog::Piece>& pieces) {
    for (const prolog::Piece& piece : pieces) result_.text.append_generated(piece.text, piece.origin);
  }

  [[nodiscard]] Index conditional_of(const Segment& segment) const {
    return segment.kind == Kind::endif ? segment.item : unit_.branches[segment.item].conditional;
  }

  /// The edit that covers the `#` of a directive.
  [[nodiscard]] const Edit* covering_edit(const Segment& segment) const {
    const std::size_t hash = unit_.text.text().find('#', segment.range.begin);
    const auto edit =
        std::ranges::partition_point(edits_, [&](const Edit& each) { return each.range.end <= hash; });
    return edit != edits_.end() && edit->range.begin <= hash ? &*edit : nullptr;
  }

  void find_covered_conditionals() {
    coverage_.resize(unit_.conditionals.size());
    for (const Segment& segment : unit_.segments) {
      if (segment.kind != Kind::branch && segment.kind != Kind::endif) continue;
      const Index conditional = conditional_of(segment);
      Coverage& coverage = coverage_[conditional];
      const Edit* edit = covering_edit(segment);
      coverage.lines.push_back(&segment);
      if (coverage.lines.size() == 1) {
        coverage.first = edit;
      } else if (edit != coverage.first) {
        coverage.is_cut = true;
        coverage.is_written_back =
            !has_whole_conditionals((edit != nullptr ? edit : coverage.first)->text.text());
      }
      if (segment.kind != Kind::endif || segment.is_hidden) continue;
      if (coverage.is_cut || (edit != nullptr && !edit->passes_source)) reliance_.add_swallowed(conditional);
    }
  }

  /// Outputs the unit's text, with header names that still resolve where it now stands.
  void copy(Range range) {
    auto header = std::ranges::partition_point(
        unit_.header_names, [&](const HeaderName& each) { return each.range.begin < range.begin; });
    for (; header != unit_.header_names.end() && header->range.end <= range.end; ++header) {
      const std::string name = search_.name_for_compiler(header->name, header->real_path);
      if (name == header->name) continue;
      result_.text.append(unit_.text, {range.begin, header->range.begin});
      result_.text.append_generated('"' + name + '"', unit_.text.location_at(header->range.begin));
      range.begin = header->range.end;
    }
    result_.text.append(unit_.text, range);
  }

  /// Outputs the edits that begin in `range`, and with `keep` the text that they leave of it.
  void advance(Range range, bool keep) {
    done_ = std::max(done_, range.begin);
    for (; next_edit_ < edits_.size() && edits_[next_edit_].range.begin < range.end; ++next_edit_) {
      const Edit& edit = edits_[next_edit_];
      if (keep) copy({done_, edit.range.begin});
      result_.text.append(edit.text);
      done_ = edit.range.end;
    }
    if (keep) copy({done_, range.end});
    done_ = std::max(done_, range.end);
  }

  /// Outputs a directive that must stay although an edit covers it.
  void restore(const Segment& segment) {
    result_.text.end_line();
    copy(segment.range);
    result_.text.end_line();
  }

  void mark_inactive(std::size_t begin) {
    std::vector<Range>& ranges = result_.inactive;
    if (begin == result_.text.size()) return;
    if (ranges.empty() || ranges.back().end != begin) ranges.push_back({begin, begin});
    ranges.back().end = result_.text.size();
  }

  /// For an #endif, it goes into a new #else.
  void add_check(const Segment& segment) {
    const Index branch = segment.kind == Kind::endif ? no_index : segment.item;
    std::string options;
    for (const std::string& name : reliance_.deciding_macros(conditional_of(segment), branch)) {
      options += (options.empty() ? "-D" : ", -D") + name;
    }
    const std::string message = "gpupp took another branch here: pass " + options +
                                " to gpupp exactly when the compiler has it, and with the same value";
    result_.text.end_line();
    if (branch == no_index) result_.text.append_generated("#else\n", no_location);
    const std::size_t begin = result_.text.size();
    // The device program has none of the compiler's macros, and decides for itself.
    result_.text.append_generated("#ifndef __GPU__\n", no_location);
    result_.text.append_generated("#error " + string_literal(message) + '\n',
                                  unit_.text.location_at(segment.range.begin));
    result_.text.append_generated("#endif\n", no_location);
    if (!segment.is_hidden) mark_inactive(begin);
  }

  /// Outputs a line of a conditional with the check that belongs to it.
  void add_checked_line(const Segment& segment, bool is_covered) {
    if (segment.kind == Kind::endif && reliance_.needs_else(segment.item)) add_check(segment);
    if (is_covered) {
      restore(segment);
    } else {
      advance(segment.range, true);
    }
    if (segment.kind == Kind::branch && reliance_.is_forbidden(segment.item)) add_check(segment);
  }

  void add_conditional_line(const Segment& segment) {
    const Index conditional = conditional_of(segment);
    const Coverage& coverage = coverage_[conditional];
    if (coverage.is_written_back) {
      // The rule has placed the branches, so the checks get a copy of the conditional to themselves.
      advance(segment.range, true);
      if (segment.kind != Kind::endif || !reliance_.has_check(conditional)) return;
      for (const Segment* line : coverage.lines) add_checked_line(*line, true);
    } else if (covering_edit(segment) == nullptr) {
      add_checked_line(segment, false);
    } else {
      const bool stays = coverage.is_cut || is_in_check(conditional);
      advance(segment.range, !stays);
      if (stays) add_checked_line(segment, true);
    }
  }

  /// True if the conditional has a check, or one that the same edit covers within it has.
  [[nodiscard]] bool is_in_check(Index conditional) const {
    for (Index inner = conditional; inner < unit_.conditionals.size(); ++inner) {
      const Index parent = unit_.conditionals[inner].parent;
      if (inner != conditional && (parent == no_index || unit_.branches[parent].conditional < conditional))
        break;
      if (reliance_.has_check(inner)) return true;
    }
    return false;
  }

  void add_segment(const Segment& segment) {
    const std::size_t begin = result_.text.size();
    if (segment.kind == Kind::branch || segment.kind == Kind::endif) {
      add_conditional_line(segment);
    } else if (segment.kind == Kind::plan_pragma && !segment.is_hidden && covering_edit(segment) != nullptr) {
      restore(segment);
    } else {
      advance(segment.range,
              segment.kind != Kind::meta && segment.kind != Kind::hint && segment.kind != Kind::once);
    }
    if (segment.is_hidden) mark_inactive(begin);
  }

  void add_segments(Index index, Index end) {
    while (index < end) {
      const Segment& segment = unit_.segments[index];
      if (segment.kind == Kind::include) {
        add_include(segment);
        index = unit_.includes[segment.item].end_segment;
      } else {
        add_segment(segment);
        ++index;
      }
    }
  }

  void add_header(const Segment& line, const Include& include) {
    const bool enters_own = unit_.files[include.header].is_own && !unit_.files[line.file].is_own;
    const Suspension suspension =
        enters_own ? suspend_everyday_macros(unit_.macros, unit_.text.location_at(line.range.begin))
                   : Suspension({});
    result_.text.append_generated(suspension.before, no_location);
    add_segments(include.segment + 1, include.end_segment);
    result_.text.append_generated(suspension.after, no_location);
  }

  void add_include(const Segment& segment) {
    const Include& include = unit_.includes[segment.item];
    if (reliance_.is_inlined(include.header)) {
      if (include.kind == Include::Kind::repeat) return;
      if (include.kind == Include::Kind::read && !segment.is_hidden) return add_header(segment, include);
      if (include.kind == Include::Kind::recursive && !segment.is_hidden) {
        throw Error(unit_.text.location_at(segment.range.begin),
                    "'" + unit_.files[include.header].path + "' includes itself")
            .note("give it an include guard or '#pragma once'");
      }
    }
    const std::size_t begin = result_.text.size();
    advance(segment.range, true);
    if (segment.is_hidden) mark_inactive(begin);
  }

  const Unit& unit_;
  const std::vector<Edit>& edits_;
  Reliance& reliance_;
  const IncludeSearch& search_;
  MetaResult result_;
  std::vector<Coverage> coverage_;
  std::size_t next_edit_ = 0;
  std::size_t done_ = 0;  ///< The unit's text before this is output or replaced.
};

}  // namespace

MetaResult assemble(const Unit& unit, const std::vector<Edit>& edits, const prolog::OutsideLines& outside,
                    Reliance& reliance, const IncludeSearch& search, const SourceManager& sources) {
  return Assembler(unit, edits, reliance, search).run(outside, sources);
}

}  // namespace gpupp
