// The input after light preprocessing: its text with every header that was read in place, cut into segments,
// and what its meta directives say. No pass changes it.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "preproc/engine/macro_table.h"
#include "preproc/engine/meta_result.h"
#include "preproc/engine/source/diagnostics.h"
#include "preproc/engine/source/mapped_text.h"

namespace gpupp {

/// Into one of Unit's vectors.
using Index = std::uint32_t;
inline constexpr Index no_index = UINT32_MAX;

struct Segment {
  enum class Kind : std::uint8_t {
    text,
    directive,    ///< One for the compiler alone.
    branch,       ///< #if, #elif or #else; `item` is the Branch that it opens.
    endif,        ///< `item` is the Conditional.
    include,      ///< `item` is the Include. If the header was read here, its segments follow.
    once,         ///< #pragma once.
    plan_pragma,  ///< Left for lowering.
    meta,         ///< A meta directive or definition.
    hint,         ///< A meta directive without effect.
  };

  Kind kind = Kind::text;
  bool is_hidden = false;         ///< In an inactive branch.
  bool in_hidden_header = false;  ///< In a header that was read only to see what an inactive #include hides.
  Index file = no_index;
  Index branch = no_index;  ///< The innermost around it, maybe in a file that includes this one.
  Index item = no_index;
  Range range;
};

struct Branch {
  enum class State : std::uint8_t {
    chosen,
    undecided,  ///< Active, because a condition could not be evaluated.
    hidden,
    impossible,  ///< Hidden whatever the macros are, as after `#if 0`.
  };

  Index conditional = no_index;
  State state = State::hidden;
  std::vector<std::string> names;  ///< Those that its condition mentions.
};

struct Conditional {
  Index file = no_index;
  Index parent = no_index;  ///< The Branch around it.
  std::vector<Index> branches;
  Index first_active = no_index;  ///< Of its branches.
  bool has_else = false;
  bool is_guard = false;  ///< `#ifndef X` and then `#define X`.
};

/// A file, known by its real path.
struct SourceFile {
  std::string path;  ///< As first found.
  std::string real_path;
  bool is_own = false;    ///< One of gpupp's libraries.
  bool was_read = false;  ///< In an active branch.
  bool is_in_plan_block = false;
  /// The first mistake in its conditionals. That is the compiler's to report unless the file is changed.
  std::optional<Error> fault = {};
};

/// An #include whose header gpupp found.
struct Include {
  enum class Kind : std::uint8_t {
    read,
    repeat,     ///< It adds nothing to the inclusion `first`.
    unread,     ///< Inactive, and an earlier inactive one has shown what it hides.
    recursive,  ///< Of a file that is being read and has no guard.
  };

  Kind kind = Kind::read;
  Index header = no_index;
  Index segment = no_index;
  Index end_segment = no_index;  ///< The first one after the header's.
  Index first = no_index;        ///< For a repeat: an Include, or none if the header is the input.
  std::string macro;             ///< The one that gave the header's name, if any.
};

/// The operand of a quoted #include or __has_include, which may need another spelling in the output.
struct HeaderName {
  Range range;
  std::string name;
  std::string real_path;
};

/// A #define or #undef, active or not.
struct MacroChange {
  Index segment = no_index;
  Index in_force = no_index;  ///< Among the name's changes, the latest active one up to this.
  Span body;
};

struct Definition {
  std::size_t offset = 0;  ///< In Unit::text.
  Location location = no_location;
  MappedText text;  ///< From after the directive's name to the closing brace, without comments.
};

struct RuleFile {
  std::string path;
  Location location = no_location;
};

struct MetaSettings {
  std::vector<Definition> modules;
  std::map<std::string, Definition, std::less<>> patterns;
  std::vector<std::string> scanners;
  bool parse_mode = false;
  int passes = 1;
  std::optional<std::string> restart_file;
  Location passes_location = no_location;
  std::vector<RuleFile> rule_files;
};

struct Unit {
  explicit Unit(const SourceManager& sources) : macros(sources) {}

  /// The segment that holds `offset`; the last one for the end of the text.
  [[nodiscard]] Index segment_at(std::size_t offset) const;
  /// The Branch around `branch`, or none.
  [[nodiscard]] Index parent_of(Index branch) const {
    return conditionals[branches[branch].conditional].parent;
  }

  MappedText text;
  Span input;
  Index input_file = no_index;
  std::vector<Segment> segments;  ///< They cover the text.
  /// The segments before this one are the command line's macros and the prelude, and are never output.
  Index first_segment = 0;
  std::size_t first_offset = 0;

  std::vector<SourceFile> files;
  std::vector<Include> includes;
  std::vector<HeaderName> header_names;  ///< In text order.
  std::vector<Conditional> conditionals;
  std::vector<Branch> branches;
  MacroTable macros;
  std::map<std::string, std::vector<MacroChange>, std::less<>> macro_changes;
  bool names_reent = false;  ///< Some text mentions __REENT__, so the compiler needs it too.

  MetaSettings meta;
  std::vector<std::string> prelude_scanners;
  /// A block of the source is cut where an #include or a meta directive interrupts it.
  std::vector<PlanBlock> plan_blocks;
};

}  // namespace gpupp
