// Whether memory can be read, for a search that asks about millions of addresses.
#ifndef GPUPP_RUNTIME_DATA_READABLE_PAGES_H
#define GPUPP_RUNTIME_DATA_READABLE_PAGES_H

#include <array>
#include <cstdint>
#include <unordered_set>
#include <vector>

#include "runtime/data/addresses.h"

namespace gpupp::detail {

/// It remembers its answers, so it serves for one search.
class ReadablePages {
 public:
  using Word = std::uint64_t;

  bool hold(Word first, Word bytes) {
    if (latest_.holds(first, bytes)) return true;
    const Word page = first / smallest_page;
    return (bytes <= smallest_page - first % smallest_page && recent_[page % recent_.size()] == page + 1) ||
           find(first, bytes);
  }

  /// The addresses of the pages that could not be read.
  [[nodiscard]] const std::unordered_set<Word>& missing() const { return missing_; }

 private:
  struct Mapping {
    Word begin = 0;
    Word end = 0;

    [[nodiscard]] bool holds(Word first, Word bytes) const {
      return first - begin < end - begin && bytes <= end - first;
    }
  };

  bool find(Word first, Word bytes);
  bool probe(Word page);
  void read_mappings();

  Mapping latest_;
  std::vector<Mapping> mappings_;  // In order.
  std::unordered_set<Word> present_, missing_;
  std::array<Word, 512> recent_{};
};

}  // namespace gpupp::detail

#endif
