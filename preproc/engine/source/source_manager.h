// Owns all text that the translator reads, exactly as it was saved, and gives each byte a Location.
// A byte order mark, CRLF and line splices stay in the text; the lexer reads through them.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "preproc/engine/source/location.h"

namespace gpupp {

/// A place as a compiler would name it: the user's own `#line` directives count. Columns count bytes from 1.
struct Position {
  std::string_view file;
  int line = 0;
  int column = 0;
};

/// The bytes of a file. Throws an Error at `included_at` if it is unreadable or too large.
std::string read_source_file(const std::string& path, Location included_at);

/// Views that it returns stay valid for as long as it lives.
class SourceManager {
 public:
  SourceManager() = default;
  SourceManager(const SourceManager&) = delete;
  SourceManager& operator=(const SourceManager&) = delete;

  /// A new inclusion of the file at `path`, which is read from disk only once.
  /// Throws Error if it is unreadable, too large or UTF-16.
  Span add_file(const std::string& path, Location included_at = no_location);

  /// Text that is in no file. Messages call it `name`.
  Span add_text(std::string name, std::string text, Location included_at = no_location);

  /// A new range of Locations for the file or text around `span`.
  Span include_again(Span span) { return include(*inclusion(span.begin).file, no_location); }

  /// From `start` on, lines are numbered from `line`, in `file` unless that is empty.
  void renumber(Location start, int line, std::string_view file);

  /// The start of a line, given as `#line` would give it. The file need not exist.
  Location line_start(std::string_view file, int line);

  /// The place that a compiler names so, or the end of its line if that is shorter. A file that is not
  /// known yet is read from `path`, unless that is empty. If there is no such line, the Location has the
  /// position and no text.
  Location locate(const Position& wanted, const std::string& path);

  [[nodiscard]] bool is_valid(Location location) const { return location > 0 && location < next_; }
  /// True if the span lies within one inclusion. The functions below need valid arguments.
  [[nodiscard]] bool is_valid(Span span) const;

  [[nodiscard]] std::string_view text(Span span) const;
  [[nodiscard]] Position position(Location location) const;
  /// The whole line around `location`, without its line end.
  [[nodiscard]] std::string_view line_text(Location location) const;
  /// The whole inclusion around `location`, the path it was added under, and the `#include` that added it.
  [[nodiscard]] Span file_span(Location location) const;
  [[nodiscard]] const std::string& path(Location location) const;
  [[nodiscard]] Location included_at(Location location) const;

  /// True if a compiler would read `first` before `second`.
  [[nodiscard]] bool is_before(Location first, Location second) const;

 private:
  struct File {
    std::string path;
    std::string text;
    mutable std::vector<std::uint32_t> line_starts;  ///< Filled on first use.

    [[nodiscard]] std::size_t line_index(std::size_t offset) const;
  };
  struct Renumbering {
    std::size_t line_index;
    int line;
    std::string_view file;
  };
  struct Inclusion {
    const File* file;
    Location begin;
    Location included_at;
    int depth;
    std::vector<Renumbering> renumberings;
    int first_column = 1;
  };

  Span include(const File& file, Location included_at);
  [[nodiscard]] std::optional<Location> locate_at(const Inclusion& found, std::size_t line_index,
                                                  const Position& wanted) const;
  [[nodiscard]] std::optional<Location> locate_known(const Position& wanted) const;
  [[nodiscard]] std::size_t inclusion_index(Location location) const;
  [[nodiscard]] const Inclusion& inclusion(Location location) const {
    return inclusions_[inclusion_index(location)];
  }

  std::deque<File> files_;
  std::deque<std::string> names_;
  std::map<std::string, std::size_t, std::less<>> first_inclusions_;  ///< Of files on disk, by path.
  std::map<std::string_view, std::size_t> latest_inclusions_;         ///< Of all that is not empty, by name.
  /// For each name that `#line` gave: an inclusion, and one of its renumberings.
  std::multimap<std::string_view, std::pair<std::size_t, Renumbering>> renumbered_;
  std::map<std::tuple<std::string, int, int>, Location> without_text_;
  std::vector<Inclusion> inclusions_;
  Location next_ = 1;
};

}  // namespace gpupp
