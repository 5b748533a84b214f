// Each file is walked once, token by token, and cut at its directives. A header is read where a compiler
// would read it, and once more if only an inactive branch names it, to learn whether that branch hides
// anything. No file is read while it is open, so the walk ends.
#include "preproc/engine/preprocess/preprocessor.h"

#include <algorithm>
#include <map>
#include <utility>

#include "preproc/engine/preprocess/conditionals.h"
#include "preproc/engine/preprocess/macro_definitions.h"
#include "preproc/engine/preprocess/meta_directives.h"
#include "preproc/engine/source/diagnostics.h"
#include "preproc/engine/source/limits.h"

namespace gpupp {
namespace {

using Kind = Segment::Kind;

/// What earlier inclusions of a file have shown.
struct FileHistory {
  bool is_open = false;

  bool was_read_hidden = false;
  bool is_once = false;  ///< It says #pragma once, or holds definitions, which must not be repeated.
  std::string guard;     ///< The macro that makes all of it inactive.
  Index first_include = no_index;
  Span latest;  ///< Its latest active inclusion.
  bool latest_was_at_file_scope = false;
};

/// One inclusion that is being read.
struct Reading {
  Span span;
  std::string_view text;
  std::string folder;
  Index file;
  bool is_hidden_header;
  ConditionalStack conditionals;
  std::size_t done = byte_order_mark_size(text);  ///< The text before this is in segments.
  int outer_items = 0;                            ///< Tokens and directives outside all conditionals.
  bool has_broken_definition = false;
};

/// The X of `#ifndef X` or `#if !defined(X)`, or nothing.
std::string tested_guard(const Directive& directive) {
  const std::vector<Token>& operands = directive.operands();
  if (directive.name() == "ifndef" && operands.size() == 1) return operands[0].spelling();
  if (directive.name() != "if" || !directive.operand_is(0, "!") || !directive.operand_is(1, "defined"))
    return {};
  if (operands.size() == 3) return operands[2].spelling();
  return operands.size() == 5 && directive.operand_is(2, "(") ? operands[3].spelling() : std::string();
}

class Preprocessor {
 public:
  Preprocessor(SourceManager& sources, const PreprocessOptions& options)
      : sources_(sources), options_(options), unit_(sources), macros_(unit_, sources) {}

  Unit run(Span input) {
    read_predefinition("#define __REENT__ 1");
    for (const std::string& line : options_.predefinitions) read_predefinition(line);
    if (!options_.prelude.empty()) {
      read_root(sources_.add_file(options_.prelude), folder_of(options_.prelude));
      unit_.prelude_scanners = std::exchange(unit_.meta.scanners, {});
    }
    unit_.names_reent = false;
    const bool has_reent = macros_.is_defined("__REENT__");
    unit_.first_segment = static_cast<Index>(unit_.segments.size());
    unit_.first_offset = unit_.text.size();
    // A fresh range, so that the input's locations come after those of the predefinitions.
    unit_.input = sources_.include_again(input);
    unit_.input_file = read_root(unit_.input, options_.search.input_folder);
    unit_.names_reent = unit_.names_reent && has_reent;
    find_plan_blocks(unit_);
    return std::move(unit_);
  }

 private:
  void read_predefinition(const std::string& line) {
    read(sources_.add_text("<command line>", line + '\n'), "", file_index({}), no_index, false);
  }

  Index read_root(Span span, const std::string& folder) {
    const Index file = file_index(find_in("", sources_.path(span.begin)).value_or(FoundFile{}));
    read(span, folder, file, no_index, false);
    return file;
  }

  Index file_index(const FoundFile& file) {
    const auto [entry, is_new] = file_indices_.emplace(file.real_path, unit_.files.size());
    if (is_new || file.real_path.empty()) {
      entry->second = static_cast<Index>(unit_.files.size());
      unit_.files.push_back({file.path, file.real_path, options_.search.is_own_file(file)});
      histories_.emplace_back();
    }
    return entry->second;
  }

  void read(Span span, std::string folder, Index file, Index branch, bool is_hidden_header) {
    Reading reading{span, sources_.text(span), std::move(folder),
                    file, is_hidden_header,    {unit_, file, branch}};
    histories_[file].is_open = true;
    (is_hidden_header ? histories_[file].was_read_hidden : unit_.files[file].was_read) = true;
    const bool is_at_file_scope = brace_depth_ == 0;

    Lexer lexer(reading.text);
    for (Token token = lexer.next(); token.kind != TokenKind::end; token = lexer.next()) {
      if (reading.conditionals.depth() == 0) ++reading.outer_items;
      if (token.starts_directive()) {
        read_directive(reading, token, lexer);
        lexer = Lexer(reading.text, reading.done);
      } else {
        note_token(reading, token);
      }
    }
    add_segment(reading, Kind::text, reading.text.size());
    reading.conditionals.finish();

    FileHistory& history = histories_[file];
    history.is_open = false;
    if (is_hidden_header) return;
    if (reading.outer_items != 1) history.guard.clear();
    history.latest = span;
    history.latest_was_at_file_scope = is_at_file_scope;
  }

  void note_token(const Reading& reading, const Token& token) {
    if (token.is("__REENT__")) unit_.names_reent = true;
    if (token.kind != TokenKind::punct || reading.conditionals.is_hidden()) return;
    if (token.is("{")) ++brace_depth_;
    if (token.is("}")) --brace_depth_;
  }

  static Segment segment_here(const Reading& reading, Kind kind) {
    return {kind,
            reading.conditionals.is_hidden(),
            reading.is_hidden_header,
            reading.file,
            reading.conditionals.branch(),
            no_index,
            {}};
  }

  /// Makes a segment of the text up to `end`, if there is any.
  void add_segment(Reading& reading, Segment segment, std::size_t end) {
    if (end == reading.done) return;
    const Location origin = reading.span.begin + reading.done;
    if (unit_.text.size() + (end - reading.done) > limits::input_bytes) {
      throw Error(origin, "with its headers, the input is larger than the limit of " +
                              format_mebibytes(limits::input_bytes));
    }
    segment.range.begin = unit_.text.size();
    unit_.text.append_source(reading.text.substr(reading.done, end - reading.done), origin);
    segment.range.end = unit_.text.size();
    unit_.segments.push_back(segment);
    reading.done = end;
  }

  void add_segment(Reading& reading, Kind kind, std::size_t end) {
    add_segment(reading, segment_here(reading, kind), end);
  }

  /// Keeps a file that lacks its last line end, or ends in a splice, from running into the text after it.
  void end_line(Segment segment) {
    const std::string& text = unit_.text.text();
    segment.kind = Kind::text;
    segment.range.begin = text.size();
    unit_.text.end_line();
    if (trim(std::string_view(text).substr(text.size() - std::min<std::size_t>(text.size(), 3)))
            .ends_with('\\')) {
      unit_.text.append_generated("\n", unit_.text.location_at(text.size() - 1));
    }
    segment.range.end = text.size();
    if (segment.range.size() > 0) unit_.segments.push_back(segment);
  }

  void read_directive(Reading& reading, const Token& hash, Lexer lexer) {
    std::size_t begin = hash.begin;
    while (begin > reading.done && is_blank(reading.text[begin - 1])) --begin;
    add_segment(reading, Kind::text, begin);
    if (const Token name = Lexer(lexer).next(); !name.starts_line && try_definition(reading, hash, name))
      return;

    const std::size_t end = lexer.skip_line();
    const Directive directive(reading.text.substr(begin, end - begin), reading.span.begin + begin);
    if (std::ranges::any_of(directive.operands(), [](const Token& token) { return token.is("__REENT__"); })) {
      unit_.names_reent = true;
    }
    if (ConditionalStack::is_conditional(directive) && !reading.is_hidden_header &&
        reading.conditionals.accepts(directive)) {
      follow_conditional(reading, directive, end);
    } else if (const auto kind = meta_kind(directive)) {
      add_segment(reading, *kind, end);
      if (!reading.conditionals.is_hidden()) follow_meta(reading, directive, *kind);
    } else if (directive.name() != "include" || !try_include(reading, directive, end)) {
      follow_ordinary(reading, directive, end);
    }
  }

  bool try_definition(Reading& reading, const Token& hash, const Token& name) {
    const auto kind = definition_kind(name.spelling());
    const bool is_hidden = reading.conditionals.is_hidden();
    if (!kind || (is_hidden && reading.has_broken_definition)) return false;
    const auto copy = [&](MappedText& target, Range range) {
      target.append_source(reading.text.substr(range.begin, range.size()), reading.span.begin + range.begin);
    };
    DefinitionExtent extent;
    try {
      extent = read_definition(*kind, reading.text, hash.begin, name.end(), copy);
    } catch (const Error&) {
      if (!is_hidden) throw;
      reading.has_broken_definition = true;  // Looking for the end of each would take quadratic time.
      return false;
    }
    extent.definition.offset = unit_.text.size();
    add_segment(reading, Kind::meta, extent.end);
    if (!is_hidden) {
      add_definition(*kind, std::move(extent.definition), unit_.meta);
      histories_[reading.file].is_once = true;
    }
    return true;
  }

  void follow_conditional(Reading& reading, const Directive& directive, std::size_t end) {
    for (std::size_t index = 2; index < directive.operands().size(); ++index) {
      if (!directive.operand_is(index - 2, "__has_include")) continue;
      const std::string_view operand = directive.operands()[index].text;
      const Location place = directive.operand_location(index);
      find_header(reading, operand, {place, place + operand.size()});
    }
    const Segment segment = reading.conditionals.follow(directive, macros_);
    add_segment(reading, segment, end);
    if (segment.kind != Kind::branch) return;
    guard_candidate_ = {tested_guard(directive), unit_.segments.size()};
    if (reading.conditionals.depth() == 1) {
      histories_[reading.file].guard = reading.outer_items == 1 ? guard_candidate_.first : "";
    }
  }

  /// The latest segment defines `name`: is it the first thing after `#ifndef name`?
  void detect_guard(const std::string& name) {
    const auto& [guard, first] = guard_candidate_;
    if (name != guard || unit_.segments.size() - first > 2) return;
    const Index branch = unit_.segments[first - 1].item;
    unit_.conditionals[unit_.branches[branch].conditional].is_guard = true;
  }

  void follow_meta(const Reading& reading, const Directive& directive, Kind kind) {
    if (kind == Kind::meta) follow_meta_directive(directive, options_.search, reading.folder, unit_);
    const bool wants_device = directive.word(1) == "vectorized" || directive.word(1) == "typized";
    if (kind == Kind::plan_pragma && wants_device && !macros_.is_defined("__REENT_GPU__")) {
      // The compiler will have it, so the same branches are taken here.
      const Span line =
          sources_.add_text("<command line>", "#define __REENT_GPU__ 1\n", directive.location());
      macros_.follow(Directive(sources_.text(line), line.begin));
    }
  }

  void follow_ordinary(Reading& reading, const Directive& directive, std::size_t end) {
    const bool says_once = directive.name() == "pragma" && directive.operand_is(0, "once");
    add_segment(reading, says_once && depth_ > 0 ? Kind::once : Kind::directive, end);
    if (directive.name() == "define" || directive.name() == "undef") macros_.follow(directive);
    if (directive.name() == "define" && !directive.operands().empty()) {
      detect_guard(directive.operands()[0].spelling());
    }
    if (reading.conditionals.is_hidden()) return;
    if (says_once) histories_[reading.file].is_once = true;
    if (LineMarker marker; read_line_marker(directive, marker) && end < reading.text.size()) {
      sources_.renumber(reading.span.begin + end, marker.line, marker.file);
    }
  }

  /// The compiler cannot know that such a header was inlined, so even an #include <...> of it must go.
  [[nodiscard]] bool is_once(const FoundFile& file) const {
    const auto known = file_indices_.find(file.real_path);
    return known != file_indices_.end() && histories_[known->second].is_once;
  }

  /// `operand` starts with "name" or <name>, and stands at `place`, which no segment holds yet.
  std::optional<FoundFile> find_header(const Reading& reading, std::string_view operand, Span place) {
    const bool is_quoted = operand.starts_with('"');
    const std::size_t close = operand.find(is_quoted ? '"' : '>', 1);
    if ((!is_quoted && !operand.starts_with('<')) || close == std::string_view::npos) return std::nullopt;
    const std::string name(operand.substr(1, close - 1));
    auto found = options_.search.find(name, is_quoted ? std::optional(reading.folder) : std::nullopt);
    if (!found || options_.search.is_runtime_header(*found)) return std::nullopt;
    if (!is_quoted && !options_.search.is_own_library(name) && !is_once(*found)) return std::nullopt;
    if (is_quoted) {
      const std::size_t begin = unit_.text.size() + (place.begin - reading.span.begin - reading.done);
      unit_.header_names.push_back({{begin, begin + (place.end - place.begin)}, name, found->real_path});
    }
    return found;
  }

  /// True if reading an unguarded header again could only repeat its declarations.
  [[nodiscard]] bool would_mean_the_same(const FileHistory& history) const {
    if (brace_depth_ != 0 || !history.latest_was_at_file_scope) return false;
    Lexer lexer(sources_.text(history.latest));
    for (Token token = lexer.next(); token.kind != TokenKind::end; token = lexer.next()) {
      if (token.kind != TokenKind::name) continue;
      const std::string name = token.spelling();
      if (unit_.macros.find(name) != unit_.macros.find(name, history.latest.end)) return false;
    }
    return true;
  }

  [[nodiscard]] Include::Kind include_kind(const FileHistory& history, bool is_hidden) const {
    if (history.is_once || (!history.guard.empty() && macros_.is_defined(history.guard))) {
      return Include::Kind::repeat;
    }
    if (history.is_open) return Include::Kind::recursive;
    if (is_hidden) return history.was_read_hidden ? Include::Kind::unread : Include::Kind::read;
    return history.latest.begin != no_location && would_mean_the_same(history) ? Include::Kind::repeat
                                                                               : Include::Kind::read;
  }

  bool try_include(Reading& reading, const Directive& directive, std::size_t end) {
    if (directive.operands().empty()) return false;
    const Token& operand = directive.operands()[0];
    const Macro* macro = unit_.macros.find(operand.spelling());
    const Location place = directive.operand_location(0);
    const auto found = find_header(
        reading, macro != nullptr && macro->value ? *macro->value : sources_.text(directive.operands_from(0)),
        {place, place + operand.text.size()});
    if (!found) return false;

    const auto index = static_cast<Index>(unit_.includes.size());
    Segment segment = segment_here(reading, Kind::include);
    segment.item = index;
    Include include;
    include.header = file_index(*found);
    include.kind = include_kind(histories_[include.header], segment.is_hidden);
    include.first = histories_[include.header].first_include;
    include.segment = static_cast<Index>(unit_.segments.size());
    if (macro != nullptr) include.macro = operand.spelling();
    unit_.includes.push_back(include);
    add_segment(reading, segment, end);
    if (include.kind == Include::Kind::read) read_header(*found, place, segment);
    unit_.includes[index].end_segment = static_cast<Index>(unit_.segments.size());
    return true;
  }

  void read_header(const FoundFile& found, Location included_at, Segment line) {
    if (depth_ == limits::include_depth) {
      throw Error(included_at,
                  "includes are nested deeper than the limit of " + std::to_string(limits::include_depth));
    }
    if (++inclusions_ > limits::inclusions) {
      throw Error(included_at,
                  "more headers are included than the limit of " + std::to_string(limits::inclusions));
    }
    const Index header = unit_.includes[line.item].header;
    Span span;
    try {
      span = sources_.add_file(found.path, included_at);
    } catch (const Error&) {
      if (!line.is_hidden) throw;
      return;  // The compiler may never read it.
    }
    if (!line.is_hidden) histories_[header].first_include = line.item;
    ++depth_;
    read(span, folder_of(found.path), header, line.branch, line.is_hidden);
    --depth_;
    line.file = header;
    line.in_hidden_header = line.is_hidden;
    end_line(line);
  }

  SourceManager& sources_;
  const PreprocessOptions& options_;
  Unit unit_;
  MacroDefinitions macros_;
  std::map<std::string, Index> file_indices_;
  std::vector<FileHistory> histories_;
  std::pair<std::string, std::size_t> guard_candidate_;  ///< A name, and the segment after its #ifndef.
  int depth_ = 0;
  int inclusions_ = 0;
  long brace_depth_ = 0;
};

}  // namespace

Unit preprocess(SourceManager& sources, Span input, const PreprocessOptions& options) {
  return Preprocessor(sources, options).run(input);
}

}  // namespace gpupp
