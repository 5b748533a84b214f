#include "preproc/engine/source/mapped_text.h"

#include <algorithm>

namespace gpupp {

void MappedText::append_piece(std::string_view text, Location origin, bool is_verbatim) {
  if (text.empty()) return;
  const bool continues =
      !empty() && pieces_.back().is_verbatim == is_verbatim && pieces_.back().location_at(size()) == origin;
  if (!continues) pieces_.push_back({size(), origin, is_verbatim});
  text_ += text;
}

void MappedText::append(const MappedText& other, Range range) {
  range.end = std::min(range.end, other.size());
  if (range.begin >= range.end) return;
  for (std::size_t index = other.piece_index(range.begin); range.begin < range.end; ++index) {
    const Piece& piece = other.pieces_[index];
    const bool is_last = index + 1 == other.pieces_.size();
    const std::size_t end = is_last ? range.end : std::min(range.end, other.pieces_[index + 1].offset);
    append_piece(std::string_view(other.text_).substr(range.begin, end - range.begin),
                 piece.location_at(range.begin), piece.is_verbatim);
    range.begin = end;
  }
}

void MappedText::end_line() {
  if (!empty() && text_.back() != '\n') append_generated("\n", location_at(size() - 1));
}

void MappedText::truncate(std::size_t size) {
  text_.resize(std::min(size, text_.size()));
  while (!pieces_.empty() && pieces_.back().offset >= size) pieces_.pop_back();
}

MappedText MappedText::slice(Range range) const {
  MappedText part;
  part.append(*this, range);
  return part;
}

std::size_t MappedText::piece_index(std::size_t offset) const {
  return std::ranges::upper_bound(pieces_, offset, {}, &Piece::offset) - pieces_.begin() - 1;
}

}  // namespace gpupp
