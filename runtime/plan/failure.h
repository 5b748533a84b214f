#pragma once

#include <string>

namespace gpupp::plan {

void print_error(const std::string& message);

/// Prints the message and ends the program with status 255, as the plan language demands.
[[noreturn]] void fail(const std::string& message);

}  // namespace gpupp::plan
