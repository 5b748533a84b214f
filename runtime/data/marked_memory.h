// A set of words of the host's memory, and their places in a copy that has them side by side. The copy keeps
// their order, so objects that overlap or point into each other still do.
#ifndef GPUPP_RUNTIME_DATA_MARKED_MEMORY_H
#define GPUPP_RUNTIME_DATA_MARKED_MEMORY_H

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <map>
#include <vector>

#include "runtime/data/readable_pages.h"

namespace gpupp::detail {

class MarkedMemory {
 public:
  using Word = std::uint64_t;

  /// Marks the words that hold any of these bytes.
  void mark(Word first, Word bytes) {
    for_each_mask(first, bytes, [&](Word word, Word mask) { chunk_of(word).marks[line_of(word)] |= mask; });
  }

  /// Marks one word, and tells whether that is new.
  bool mark_once(Word address) {
    Word& marks = chunk_of(address / 8).marks[line_of(address / 8)];
    const Word mask = Word{1} << (address / 8 % 64);
    const bool is_new = (marks & mask) == 0;
    marks |= mask;
    return is_new;
  }

  /// Marks `count` words from each of those of `starts` on.
  void mark_from_each(const MarkedMemory& starts, Word count);

  /// Calls `visit` with the address of each word, in order.
  template <class Visit>
  void for_each_word(const Visit& visit) const {
    for (const auto& [number, chunk] : chunks_)
      for (Word line = 0; line < lines; ++line)
        for (Word marks = chunk.marks[line]; marks != 0; marks &= marks - 1)
          visit(8 * (number * chunk_words + 64 * line + std::countr_zero(marks)));
  }

  [[nodiscard]] bool holds_any(Word first, Word bytes) const;
  [[nodiscard]] bool shares_word_with(const MarkedMemory& other) const;

  /// Gives the words their places, from the word `first` on, and returns the end. Mark nothing afterwards.
  Word lay_out(Word first);

  /// In bytes, for an address in a marked word.
  [[gnu::always_inline]] Word place_of(Word address) {
    const Word word = address / 8;
    const Chunk& chunk = chunk_of(word);
    const Word earlier = chunk.marks[line_of(word)] >> (word & 56) & ((Word{1} << (word % 8)) - 1);
    return 8 * (chunk.start + chunk.before[word % chunk_words / 8] + ones_in[earlier]) + address % 8;
  }

  /// The reverse of place_of(), for a place before the end. 0 for one before the first word.
  [[nodiscard]] Word address_of(Word place) const;

  /// What place_of() goes by, as kernels/object_map.cl reads it.
  [[nodiscard]] Word map_size() const;
  void write_map(Word* map) const;

  [[nodiscard]] bool is_readable(ReadablePages& pages) const;
  void copy_to(Word* copy) const;
  /// Whether the words are as copy_to() found them. They may have been freed since, but must be readable.
  [[nodiscard]] bool equals(const Word* copy) const;
  /// Stores the bytes in which `copy` differs from `original` where they came from.
  void store_changes(const Word* copy, const Word* original) const;

 private:
  static constexpr Word lines = 64;
  static constexpr Word chunk_words = 64 * lines;

  struct Chunk {
    std::array<Word, lines> marks{};
    std::array<std::uint16_t, chunk_words / 8> before{};  // The marks before each eight words.
    Word start = 0;
  };

  struct Recent {
    Word number = ~Word{0};
    Chunk* chunk = nullptr;
  };

  /// std::popcount is a call into libgcc unless the processor is named.
  static constexpr auto ones_in = [] {
    std::array<std::uint8_t, 256> table{};
    for (unsigned bits = 0; bits < table.size(); ++bits) table[bits] = std::popcount(bits);
    return table;
  }();

  static Word line_of(Word word) { return word / 64 % lines; }

  template <class Visit>
  static void for_each_mask(Word first, Word bytes, const Visit& visit) {
    const Word end = bytes == 0 ? 0 : (first + bytes + 7) / 8;
    for (Word word = first / 8; word < end;) {
      const Word count = std::min(end - word, 64 - word % 64);
      visit(word, ~Word{0} >> (64 - count) << (word % 64));
      word += count;
    }
  }

  /// Calls `visit` with each stretch of marked words: its address, its place in words, and its length.
  template <class Visit>
  void for_each_run(const Visit& visit) const;

  [[gnu::always_inline]] Chunk& chunk_of(Word word) {
    const Word number = word / chunk_words;
    const Recent& recent = recent_[number & recent_mask_];
    return recent.number == number ? *recent.chunk : numbered_chunk(number);
  }

  [[nodiscard]] Word map_slots() const { return std::bit_ceil(2 * chunks_.size() + 2); }
  [[gnu::cold]] Chunk& numbered_chunk(Word number);
  /// Brings back what is resident.
  void prepare_to_read() const;

  std::map<Word, Chunk> chunks_;
  std::vector<const std::pair<const Word, Chunk>*> laid_out_;
  Word recent_mask_ = 15;
  std::vector<Recent> recent_ = std::vector<Recent>(recent_mask_ + 1);  // Grows with `chunks_`.
};

}  // namespace gpupp::detail

#endif
