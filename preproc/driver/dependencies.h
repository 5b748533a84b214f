#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gpupp::driver {

struct DependencyOptions {
  std::string file;
  std::vector<std::string> targets;  ///< Already escaped.
  bool phony_headers = false;
};

/// As Make and Ninja both read it back.
std::string escape_for_make(std::string_view path);

/// `files` starts with the input, and may name a file more than once. Throws Error.
std::string dependency_rule(const DependencyOptions& options, const std::vector<std::string>& files);

}  // namespace gpupp::driver
