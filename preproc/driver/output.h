#pragma once

#include <string>
#include <vector>

namespace gpupp::driver {

struct Output {
  std::string path;  ///< Empty for standard output.
  std::string text;
};

/// Writes all of them, or leaves none half written and no temporary file. Throws Error. An interrupt ends the
/// process by its signal, after the same cleaning up.
void write_outputs(const std::vector<Output>& outputs);

}  // namespace gpupp::driver
