// Every #define and #undef that gpupp followed, in every header that it read, and -D and -U.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "preproc/engine/source/source_manager.h"

namespace gpupp {

struct Macro {
  Location location = no_location;  ///< Of the name in its #define. -D is a text named "<command line>".
  /// Absent for an object-like macro. A variadic one ends with "..." or "name...".
  std::optional<std::vector<std::string>> parameters;
  Span body;  ///< The replacement as written; may be empty.
  /// What scanners see in place of an object-like macro: the body, expanded where it was defined. Absent for
  /// a function-like macro and past limits::macro_bytes.
  std::optional<std::string> value;
  /// A standard macro that is defined in case the library lacks it, as after `#ifndef M_PI`. It is never
  /// replaced in text, since the compiler and the device have their own.
  bool is_fallback = false;
};

/// True for a macro that the host's headers and OpenCL C both define.
bool is_standard_macro(std::string_view name);

class MacroTable {
 public:
  explicit MacroTable(const SourceManager& sources) : sources_(&sources) {}

  /// Changes must come in the order of the text.
  void define(std::string name, Macro macro);
  void undefine(std::string name, Location location);

  /// The definition in force at `location`, or null.
  [[nodiscard]] const Macro* find(std::string_view name, Location location) const;
  /// The definition in force after the last change, or null.
  [[nodiscard]] const Macro* find(std::string_view name) const;
  /// Of the macros in force at `location`.
  [[nodiscard]] std::vector<std::string> names_at(Location location) const;

 private:
  struct Change {
    Location location;
    std::optional<Macro> macro;
  };

  const SourceManager* sources_;
  std::map<std::string, std::vector<Change>, std::less<>> history_;
};

}  // namespace gpupp
