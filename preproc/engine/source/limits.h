// Limits on the input. Each is far above real use; going past one is a quick error.
#pragma once

#include <cstddef>

namespace gpupp::limits {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20;

inline constexpr std::size_t file_bytes = 64 * mebibyte;
inline constexpr std::size_t input_bytes = 256 * mebibyte;  ///< All inclusions of all files.
inline constexpr int include_depth = 200;
inline constexpr int inclusions = 100'000;
inline constexpr int nesting = 256;  ///< Of conditionals, and of brackets or macros in an expression.
inline constexpr std::size_t macro_bytes = mebibyte;  ///< The value of one macro, fully expanded.
inline constexpr int expansion_depth = 1000;          ///< Calls written by calls.
inline constexpr int nested_calls = 100'000;          ///< Calls that stem from one call in the source.
inline constexpr std::size_t expansion_bytes = 256 * mebibyte;  ///< What all calls of one pass write.
/// For each so many bytes of the reader's facts, the rules get their time or their memory once more.
inline constexpr std::size_t fact_bytes_for_time = mebibyte;
inline constexpr std::size_t fact_bytes_for_memory = 8 * mebibyte;
inline constexpr int passes = 100;
inline constexpr int restarts = 100;  ///< Through #preproc_passes(N,"file").

}  // namespace gpupp::limits
