// Errors end translation and are thrown; warnings are reported on the spot.
//
//     throw Error(location, "the size of 'a' is unknown").note("write it as an array");
#pragma once

#include <exception>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "preproc/engine/source/location.h"

namespace gpupp {

class SourceManager;

struct Note {
  Location location = no_location;  ///< None for advice on the error's own place.
  std::string message;
};

struct Error : std::exception {
  Error(Location where, std::string text) : location(where), message(std::move(text)) {}

  Error& note(std::string text) { return note(no_location, std::move(text)); }
  Error& note(Location where, std::string text) {
    notes.push_back({where, std::move(text)});
    return *this;
  }
  [[nodiscard]] const char* what() const noexcept override { return message.c_str(); }

  Location location;
  std::string message;
  std::vector<Note> notes;
};

/// Ends translation after errors that have been printed.
struct ErrorsReported : Error {
  ErrorsReported() : Error(no_location, "the rules have reported errors") {}
};

/// `file:line:column: severity: message`, the source line, a caret, and the notes. Ends with a newline.
std::string format_diagnostic(const SourceManager& sources, const Error& error,
                              std::string_view severity = "error");

/// "64 MiB", for a message about a limit.
std::string format_mebibytes(std::size_t bytes);

class Diagnostics {
 public:
  using Sink = std::function<void(std::string_view)>;

  /// Writes to standard error unless given a sink.
  explicit Diagnostics(const SourceManager& sources, Sink sink = {});

  void error(const Error& error);
  /// A warning that was given before, as each pass would give it, is not repeated.
  void warning(const Error& warning);
  void note(const Error& note);
  /// A line of the trace: a note that stands alone.
  void trace(Location location, std::string_view message);

 private:
  const SourceManager& sources_;
  Sink sink_;
  std::set<std::string> warnings_;
};

}  // namespace gpupp
