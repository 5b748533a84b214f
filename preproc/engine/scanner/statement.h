#pragma once

#include <cstddef>
#include <string_view>

namespace gpupp::scanner {

// The end of the C++ statement that starts at `begin` in encoded text, or `none` if it is incomplete.
std::size_t statement_end(std::string_view text, std::size_t begin);

}  // namespace gpupp::scanner
