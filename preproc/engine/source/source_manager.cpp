#include "preproc/engine/source/source_manager.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>

#include "preproc/engine/source/diagnostics.h"
#include "preproc/engine/source/lexer.h"
#include "preproc/engine/source/limits.h"

namespace gpupp {
namespace {

struct FileCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

/// Source in UTF-16 starts with a byte order mark, or else with an ASCII character, half of which is zero.
bool is_utf16(std::string_view text) {
  return text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") ||
         (text.size() >= 2 && (text[0] == '\0') != (text[1] == '\0'));
}

}  // namespace

std::string read_source_file(const std::string& path, Location included_at) {
  const auto unreadable = [&](const std::string& cause) {
    return Error(included_at, "cannot read '" + path + "': " + cause);
  };
  const std::unique_ptr<std::FILE, FileCloser> file(std::fopen(path.c_str(), "rb"));
  if (!file) throw unreadable(std::strerror(errno));
  std::string text;
  std::array<char, 1 << 16> block{};
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), file.get())) {
    if (text.size() + count > limits::file_bytes) {
      throw unreadable("it is larger than the limit of " + format_mebibytes(limits::file_bytes));
    }
    text.append(block.data(), count);
  }
  if (std::ferror(file.get()) != 0) throw unreadable(std::strerror(errno));
  // Compilers take a carriage return alone for a line end too.
  if (text.find('\n') == std::string::npos) std::replace(text.begin(), text.end(), '\r', '\n');
  return text;
}

std::size_t SourceManager::File::line_index(std::size_t offset) const {
  if (line_starts.empty()) {
    line_starts.push_back(static_cast<std::uint32_t>(byte_order_mark_size(text)));
    for (std::size_t at = text.find('\n'); at != std::string::npos; at = text.find('\n', at + 1)) {
      line_starts.push_back(static_cast<std::uint32_t>(at + 1));
    }
  }
  return std::upper_bound(line_starts.begin() + 1, line_starts.end(), offset) - line_starts.begin() - 1;
}

Span SourceManager::include(const File& file, Location included_at) {
  const int depth = included_at == no_location ? 0 : inclusion(included_at).depth + 1;
  if (!file.text.empty()) latest_inclusions_[file.path] = inclusions_.size();
  inclusions_.push_back({&file, next_, included_at, depth, {}});
  const Span span{next_, next_ + file.text.size()};
  next_ = span.end + 1;  // The end of a file is a place too.
  return span;
}

Span SourceManager::add_file(const std::string& path, Location included_at) {
  if (const auto known = first_inclusions_.find(path); known != first_inclusions_.end()) {
    return include(*inclusions_[known->second].file, included_at);
  }
  const Span span = add_text(path, read_source_file(path, included_at), included_at);
  if (is_utf16(text(span))) {
    throw Error(span.begin, "the file is encoded as UTF-16").note("save it as UTF-8");
  }
  first_inclusions_.emplace(path, inclusions_.size() - 1);
  return span;
}

Span SourceManager::add_text(std::string name, std::string text, Location included_at) {
  files_.push_back({std::move(name), std::move(text), {}});
  return include(files_.back(), included_at);
}

void SourceManager::renumber(Location start, int line, std::string_view file) {
  const std::string_view name = file.empty() ? position(start).file : names_.emplace_back(file);
  Inclusion& target = inclusions_[inclusion_index(start)];
  target.renumberings.push_back({target.file->line_index(start - target.begin), line, name});
  if (!target.file->text.empty())
    renumbered_.emplace(name, std::pair(inclusion_index(start), target.renumberings.back()));
}

Location SourceManager::line_start(std::string_view file, int line) {
  if (const auto known = first_inclusions_.find(file); known != first_inclusions_.end()) {
    const Inclusion& found = inclusions_[known->second];
    const std::size_t last = found.file->line_index(found.file->text.size());
    if (found.renumberings.empty() && line >= 1 && static_cast<std::size_t>(line) <= last + 1) {
      return found.begin + found.file->line_starts[line - 1];
    }
  }
  const Location start = add_text(std::string(file), "").begin;
  renumber(start, line, {});
  return start;
}

std::optional<Location> SourceManager::locate_at(const Inclusion& found, std::size_t line_index,
                                                 const Position& wanted) const {
  if (line_index > found.file->line_index(found.file->text.size())) return std::nullopt;
  const Location start = found.begin + found.file->line_starts[line_index];
  const Position there = position(start);
  if (there.file != wanted.file || there.line != wanted.line) return std::nullopt;
  return start + std::min<std::size_t>(std::max(wanted.column, 1) - 1, line_text(start).size());
}

std::optional<Location> SourceManager::locate_known(const Position& wanted) const {
  for (auto [at, end] = renumbered_.equal_range(wanted.file); at != end; ++at) {
    const auto& [index, from] = at->second;
    if (from.line > wanted.line) continue;
    if (const auto found = locate_at(inclusions_[index], from.line_index + (wanted.line - from.line), wanted))
      return found;
  }
  const auto latest = latest_inclusions_.find(wanted.file);
  if (latest == latest_inclusions_.end() || wanted.line < 1) return std::nullopt;
  return locate_at(inclusions_[latest->second], wanted.line - 1, wanted);
}

Location SourceManager::locate(const Position& wanted, const std::string& path) {
  const std::string name(wanted.file);
  std::error_code unreachable;
  if (!latest_inclusions_.contains(name) && std::filesystem::is_regular_file(path, unreachable)) {
    try {
      add_text(name, read_source_file(path, no_location));
    } catch (const Error&) {
      // The place can still be named.
    }
  }
  if (const auto found = locate_known(wanted)) return *found;
  Location& location = without_text_[{name, wanted.line, wanted.column}];
  if (location == no_location) {
    location = add_text(name, "").begin;
    renumber(location, wanted.line, {});
    inclusions_.back().first_column = wanted.column;
  }
  return location;
}

std::size_t SourceManager::inclusion_index(Location location) const {
  return std::ranges::upper_bound(inclusions_, location, {}, &Inclusion::begin) - inclusions_.begin() - 1;
}

bool SourceManager::is_valid(Span span) const {
  return is_valid(span.begin) && span.begin <= span.end && span.end <= file_span(span.begin).end;
}

std::string_view SourceManager::text(Span span) const {
  const Inclusion& found = inclusion(span.begin);
  return std::string_view(found.file->text).substr(span.begin - found.begin, span.end - span.begin);
}

Position SourceManager::position(Location location) const {
  const Inclusion& found = inclusion(location);
  const std::size_t offset = location - found.begin;
  const std::size_t index = found.file->line_index(offset);
  const int column = std::max(
      1, static_cast<int>(offset) - static_cast<int>(found.file->line_starts[index]) + found.first_column);
  const auto after = std::ranges::upper_bound(found.renumberings, index, {}, &Renumbering::line_index);
  if (after == found.renumberings.begin()) return {found.file->path, static_cast<int>(index + 1), column};
  const Renumbering& latest = *(after - 1);
  const std::size_t line = std::min<std::size_t>(latest.line + (index - latest.line_index), INT_MAX);
  return {latest.file, static_cast<int>(line), column};
}

std::string_view SourceManager::line_text(Location location) const {
  const Inclusion& found = inclusion(location);
  const std::size_t index = found.file->line_index(location - found.begin);
  std::string_view line = std::string_view(found.file->text).substr(found.file->line_starts[index]);
  line = line.substr(0, line.find('\n'));
  if (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

Span SourceManager::file_span(Location location) const {
  const Inclusion& found = inclusion(location);
  return {found.begin, found.begin + found.file->text.size()};
}

const std::string& SourceManager::path(Location location) const { return inclusion(location).file->path; }

Location SourceManager::included_at(Location location) const { return inclusion(location).included_at; }

bool SourceManager::is_before(Location first, Location second) const {
  const Inclusion* left = &inclusion(first);
  const Inclusion* right = &inclusion(second);
  const bool is_shallower = left->depth < right->depth;
  while (left != right && (left->depth > 0 || right->depth > 0)) {
    if (left->depth >= right->depth) {
      first = left->included_at;
      left = &inclusion(first);
    } else {
      second = right->included_at;
      right = &inclusion(second);
    }
  }
  return first == second ? is_shallower : first < second;
}

}  // namespace gpupp
