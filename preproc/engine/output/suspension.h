// gpupp's headers use everyday names such as T, size and min, which the user may have made macros.
#pragma once

#include <string>
#include <vector>

#include "preproc/engine/macro_table.h"

namespace gpupp {

/// The lines that go before and after some text, to hide macros from it.
struct Suspension {
  explicit Suspension(const std::vector<std::string>& names);

  std::string before;
  std::string after;
};

/// For a header of gpupp's at `location`. Macros in capitals, or with a leading `_`, stay: they may be meant
/// for the standard library.
Suspension suspend_everyday_macros(const MacroTable& macros, Location location);

}  // namespace gpupp
