#include "runtime/data/marked_memory.h"

#include "gpupp/resident.h"
#include "runtime/data/addresses.h"

namespace gpupp::detail {

using Word = MarkedMemory::Word;

MarkedMemory::Chunk& MarkedMemory::numbered_chunk(Word number) {
  Chunk& chunk = chunks_[number];
  if (4 * chunks_.size() > recent_.size()) {
    recent_.assign(4 * recent_.size(), {});
    recent_mask_ = recent_.size() - 1;
  }
  recent_[number & recent_mask_] = {number, &chunk};
  return chunk;
}

void MarkedMemory::mark_from_each(const MarkedMemory& starts, Word count) {
  if (count > 16) return starts.for_each_word([&](Word address) { mark(address, 8 * count); });
  for (const auto& [number, chunk] : starts.chunks_)
    for (Word line = 0; line < lines; ++line) {
      Word own = chunk.marks[line];
      Word next = 0;
      for (Word shift = 1; own != 0 && shift < count; ++shift) {
        own |= chunk.marks[line] << shift;
        next |= chunk.marks[line] >> (64 - shift);
      }
      const Word word = number * chunk_words + 64 * line;
      if (own != 0) chunk_of(word).marks[line] |= own;
      if (next != 0) chunk_of(word + 64).marks[line_of(word + 64)] |= next;
    }
}

bool MarkedMemory::holds_any(Word first, Word bytes) const {
  const Word end = (first + bytes + 7) / 8;
  bool is_found = false;
  for (auto each = chunks_.lower_bound(first / 8 / chunk_words);
       each != chunks_.end() && each->first * chunk_words < end; ++each) {
    const Word from = std::max(first, 8 * each->first * chunk_words);
    const Word to = std::min(first + bytes, 8 * (each->first + 1) * chunk_words);
    for_each_mask(from, to - from,
                  [&](Word word, Word mask) { is_found |= (each->second.marks[line_of(word)] & mask) != 0; });
  }
  return is_found;
}

bool MarkedMemory::shares_word_with(const MarkedMemory& other) const {
  for (const auto& [number, chunk] : chunks_) {
    const auto same = other.chunks_.find(number);
    for (Word line = 0; same != other.chunks_.end() && line < lines; ++line)
      if ((chunk.marks[line] & same->second.marks[line]) != 0) return true;
  }
  return false;
}

Word MarkedMemory::lay_out(Word first) {
  for (auto& numbered : chunks_) {
    laid_out_.push_back(&numbered);
    Chunk& chunk = numbered.second;
    chunk.start = first;
    for (Word group = 0; group < chunk.before.size(); ++group) {
      chunk.before[group] = static_cast<std::uint16_t>(first - chunk.start);
      first += ones_in[chunk.marks[group / 8] >> (8 * (group % 8)) & 0xff];
    }
  }
  return first;
}

Word MarkedMemory::address_of(Word place) const {
  const auto after =
      std::ranges::upper_bound(laid_out_, place / 8, {}, [](const auto* each) { return each->second.start; });
  if (after == laid_out_.begin()) return 0;
  const auto& [number, chunk] = *after[-1];
  const Word within = place / 8 - chunk.start;
  const Word group = std::ranges::upper_bound(chunk.before, within, std::less()) - chunk.before.begin() - 1;
  Word marks = chunk.marks[group / 8] >> (8 * (group % 8));
  for (Word skipped = chunk.before[group]; skipped < within; ++skipped) marks &= marks - 1;
  return 8 * (number * chunk_words + 8 * group + std::countr_zero(marks)) + place % 8;
}

Word MarkedMemory::map_size() const { return 1 + 2 * map_slots() + 2 * lines * chunks_.size(); }

void MarkedMemory::write_map(Word* map) const {
  const Word slots = map_slots();
  map[0] = 32 - std::countr_zero(slots);
  Word next = 1 + 2 * slots;
  std::fill(map + 1, map + next, 0);
  for (const auto& [number, chunk] : chunks_) {
    Word slot = static_cast<std::uint32_t>(number * 2654435769U) >> map[0];
    while (map[2 + 2 * slot] != 0) slot = (slot + 1) % slots;
    map[1 + 2 * slot] = number;
    map[2 + 2 * slot] = next;
    for (Word line = 0; line < lines; ++line) {
      map[next++] = chunk.marks[line];
      map[next++] = chunk.start + chunk.before[8 * line];
    }
  }
}

template <class Visit>
void MarkedMemory::for_each_run(const Visit& visit) const {
  for (const auto& [number, chunk] : chunks_) {
    Word place = chunk.start;
    for (Word line = 0; line < lines; ++line) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      auto* words = reinterpret_cast<unsigned char*>(8 * (number * chunk_words + 64 * line));
      for (Word marks = chunk.marks[line]; marks != 0;) {
        const Word first = std::countr_zero(marks);
        const Word count = std::countr_one(marks >> first);
        visit(words + 8 * first, place, count);
        place += count;
        marks &= marks + (Word{1} << first);
      }
    }
  }
}

// A word may reach beyond an allocation, though never beyond its page. So no sanitizer sees it being read.
__attribute__((no_sanitize("address"))) static Word word_of(const unsigned char* host, Word index) {
  using AnyWord = Word __attribute__((may_alias));
  return reinterpret_cast<const volatile AnyWord*>(host)[index];
}

bool MarkedMemory::is_readable(ReadablePages& pages) const {
  for (const auto& [number, chunk] : chunks_)
    for (Word line = 0; line < lines; ++line)
      if (chunk.marks[line] != 0 && !pages.hold(8 * (number * chunk_words + 64 * line), 1)) return false;
  return true;
}

void MarkedMemory::prepare_to_read() const {
  for (const auto& [number, chunk] : chunks_)
    read_on_host(pointer_to(8 * number * chunk_words), 8 * chunk_words);
}

void MarkedMemory::copy_to(Word* copy) const {
  prepare_to_read();
  for_each_run([copy](const unsigned char* host, Word place, Word count) {
    for (Word at = 0; at < count; ++at) copy[place + at] = word_of(host, at);
  });
}

bool MarkedMemory::equals(const Word* copy) const {
  prepare_to_read();
  Word differences = 0;
  for_each_run([&](const unsigned char* host, Word place, Word count) {
    if (differences != 0) return;
    for (Word at = 0; at < count; ++at) differences |= copy[place + at] ^ word_of(host, at);
  });
  return differences == 0;
}

void MarkedMemory::store_changes(const Word* copy, const Word* original) const {
  for_each_run([&](unsigned char* host, Word place, Word count) {
    for (Word at = place; at < place + count; ++at, host += 8) {
      if (copy[at] == original[at]) continue;
      const auto* now = reinterpret_cast<const unsigned char*>(copy + at);
      const auto* before = reinterpret_cast<const unsigned char*>(original + at);
      for (int byte = 0; byte < 8; ++byte)
        if (now[byte] != before[byte]) host[byte] = now[byte];
    }
  });
}

}  // namespace gpupp::detail
