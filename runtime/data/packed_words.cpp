#include "runtime/data/packed_words.h"

#include <sys/mman.h>

#include <atomic>

#include "runtime/data/addresses.h"

namespace gpupp::detail {
namespace {

using Word = std::uint64_t;

constexpr Word huge_page = Word{1} << 21;
constexpr std::size_t least_recycled = 2 * huge_page / sizeof(Word);

/// Its first word is its capacity.
std::atomic<Word*> spare = nullptr;

/// For the whole huge pages after the first word.
void advise(Word* words, std::size_t count, int advice) {
  const Word first = (address(words) + huge_page) & -huge_page;
  const Word end = address(words + count) & -huge_page;
  if (first < end) madvise(pointer_to(first), end - first, advice);
}

}  // namespace

void WordsRecycler::operator()(Word* words) const noexcept {
  if (capacity >= least_recycled) {
    words[0] = capacity;
    advise(words, capacity, MADV_FREE);  // The system takes the pages back if it runs short.
    words = spare.exchange(words);
  }
  delete[] words;
}

PackedWords new_words(std::size_t count) {
  if (Word* const words = count >= least_recycled ? spare.exchange(nullptr) : nullptr) {
    if (words[0] >= count && words[0] / 2 <= count) return {words, {words[0]}};
    delete[] words;
  }
  PackedWords words(new Word[count], {count});
  advise(words.get(), count, MADV_HUGEPAGE);
  return words;
}

}  // namespace gpupp::detail
