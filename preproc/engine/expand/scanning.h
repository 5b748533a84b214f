// Runs the listed scanners over the visible text, which they get with line ends, tabs and backslashes
// encoded.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "preproc/engine/expand/visible_text.h"
#include "preproc/engine/scanner/scanner.h"
#include "preproc/engine/source/diagnostics.h"

namespace gpupp {

struct Target {
  Range range;  ///< In the visible text.
  const scanner::Pattern* pattern = nullptr;
  Location definition = no_location;   ///< Of the pattern.
  std::vector<std::string> arguments;  ///< As Prolog text.
  bool passes_source = false;          ///< An argument is a span of raw text.
  std::string trace;                   ///< Only if asked for.
};

class Scanners {
 public:
  /// Compiles the listed patterns. Throws Error.
  Scanners(const Unit& unit, const SourceManager& sources);

  /// False if every seed gives the same targets.
  [[nodiscard]] bool use_seed() const { return use_seed_; }

  /// In text order, without the empty targets that insert nothing. Throws Error.
  [[nodiscard]] std::vector<Target> scan(const VisibleText& text, std::uint64_t seed, bool with_trace) const;
  /// Where in `hidden` a scanner would replace something.
  [[nodiscard]] std::vector<std::size_t> find_in_hidden(const VisibleText& hidden) const;

 private:
  void add(const std::string& name);

  const Unit& unit_;
  const SourceManager& sources_;
  std::vector<scanner::Pattern> patterns_;
  std::vector<Location> definitions_;
  bool use_seed_ = false;
};

}  // namespace gpupp
