#include "preproc/engine/source/diagnostics.h"

#include <algorithm>
#include <cstdio>

#include "preproc/engine/source/limits.h"
#include "preproc/engine/source/source_manager.h"

namespace gpupp {
namespace {

std::string heading(const SourceManager& sources, Location location, std::string_view severity,
                    std::string_view message) {
  std::string text = "gpupp";
  if (sources.is_valid(location)) {
    const Position position = sources.position(location);
    text = std::string(position.file) + ':' + std::to_string(position.line) + ':' +
           std::to_string(position.column);
  }
  return text.append(": ").append(severity).append(": ").append(message) + '\n';
}

bool continues_utf8(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

bool is_control(char byte) { return static_cast<unsigned char>(byte) < ' ' && byte != '\t'; }

/// The source line and a caret. Of a very long line, only the part around the caret.
std::string excerpt(const SourceManager& sources, Location location) {
  constexpr std::size_t reach = 200;
  if (!sources.is_valid(location)) return {};
  const std::string_view line = sources.line_text(location);
  if (line.empty() || line.find('\0') != std::string_view::npos) return {};
  const std::size_t column = std::min<std::size_t>(sources.position(location).column - 1, line.size());
  const std::size_t first = column > reach ? column - reach : 0;

  std::string text(line.substr(first, column - first + reach));
  std::ranges::replace_if(text, is_control, ' ');
  text += '\n';
  for (const char byte : line.substr(first, column - first)) {
    if (!continues_utf8(byte)) text += byte == '\t' ? '\t' : ' ';
  }
  return text + "^\n";
}

}  // namespace

std::string format_diagnostic(const SourceManager& sources, const Error& error, std::string_view severity) {
  std::string text = heading(sources, error.location, severity, error.message);
  text += excerpt(sources, error.location);
  for (const Note& note : error.notes) {
    const Location place = note.location == no_location ? error.location : note.location;
    text += heading(sources, place, "note", note.message) + excerpt(sources, note.location);
  }
  return text;
}

std::string format_mebibytes(std::size_t bytes) { return std::to_string(bytes / limits::mebibyte) + " MiB"; }

Diagnostics::Diagnostics(const SourceManager& sources, Sink sink)
    : sources_(sources), sink_(std::move(sink)) {
  if (!sink_) sink_ = [](std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); };
}

void Diagnostics::error(const Error& error) { sink_(format_diagnostic(sources_, error)); }

void Diagnostics::warning(const Error& warning) {
  const auto [text, is_new] = warnings_.insert(format_diagnostic(sources_, warning, "warning"));
  if (is_new) sink_(*text);
}

void Diagnostics::note(const Error& note) { sink_(format_diagnostic(sources_, note, "note")); }

void Diagnostics::trace(Location location, std::string_view message) {
  sink_(heading(sources_, location, "trace", message));
}

}  // namespace gpupp
