// Memory for packed objects. The system takes longer to supply it than packing does to fill it, so the last
// large block serves again.
#ifndef GPUPP_RUNTIME_DATA_PACKED_WORDS_H
#define GPUPP_RUNTIME_DATA_PACKED_WORDS_H

#include <cstdint>
#include <memory>

namespace gpupp::detail {

struct WordsRecycler {
  std::size_t capacity = 0;
  void operator()(std::uint64_t* words) const noexcept;
};

using PackedWords = std::unique_ptr<std::uint64_t[], WordsRecycler>;  // NOLINT(*-avoid-c-arrays)

/// Their values are arbitrary.
PackedWords new_words(std::size_t count);

}  // namespace gpupp::detail

#endif
