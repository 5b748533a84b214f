// What scanners and the search for calls see: the unit's text without comments, splices, carriage returns and
// meta directives, and with object-like macros replaced. It knows the way back to the unit's text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "preproc/engine/preprocess/unit.h"

namespace gpupp {

class VisibleText {
 public:
  enum class Part : std::uint8_t { active, hidden };

  /// Visible text from `offset` to the next chunk, which stands for `raw` of the unit's text.
  struct Chunk {
    enum class Kind : std::uint8_t { literal, macro, comment };

    std::size_t offset;
    Range raw;
    Kind kind;
  };

  /// Throws Error past a limit.
  VisibleText(const Unit& unit, Part part);

  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] const std::vector<Chunk>& chunks() const { return chunks_; }
  /// The chunk that holds the byte at `offset`.
  [[nodiscard]] std::size_t chunk_index(std::size_t offset) const;
  [[nodiscard]] std::size_t chunk_end(std::size_t index) const {
    return index + 1 < chunks_.size() ? chunks_[index + 1].offset : text_.size();
  }

  /// The unit's text that `range` stands for, widened to whole macro names and comments.
  [[nodiscard]] Range raw_range(Range range) const;
  [[nodiscard]] std::size_t raw_offset(std::size_t offset) const { return raw_range({offset, offset}).begin; }
  [[nodiscard]] Location location_at(std::size_t offset) const {
    return unit_.text.location_at(raw_offset(offset));
  }
  /// The first visible byte at or after an offset in the unit's text.
  [[nodiscard]] std::size_t offset_of_raw(std::size_t raw) const;
  /// Appends `range` with its origins.
  void copy(MappedText& target, Range range) const;

 private:
  void add_segment(const Segment& segment);
  void add_literal(Range raw, bool keeps_splices);
  void add_chunk(Range raw, Chunk::Kind kind, std::string_view text);

  const Unit& unit_;
  std::string text_;
  std::vector<Chunk> chunks_;
};

}  // namespace gpupp
