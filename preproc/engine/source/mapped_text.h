// Text whose pieces remember where they came from. To edit one, build another from its ranges and new text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "preproc/engine/source/location.h"

namespace gpupp {

class MappedText {
 public:
  /// Runs from `offset` to the next piece.
  struct Piece {
    std::size_t offset;
    Location origin;
    bool
        is_verbatim;  ///< Byte k is the source's byte at origin + k. Otherwise all of it stems from `origin`.

    [[nodiscard]] Location location_at(std::size_t at) const {
      return is_verbatim ? origin + (at - offset) : origin;
    }
  };

  /// `text` is what the source has at `origin`.
  void append_source(std::string_view text, Location origin) { append_piece(text, origin, true); }
  /// `text` was written on behalf of `origin`. With no_location, no `#line` is spent on it.
  void append_generated(std::string_view text, Location origin) { append_piece(text, origin, false); }
  /// `other` must be another object.
  void append(const MappedText& other, Range range);
  void append(const MappedText& other) { append(other, {0, other.size()}); }
  /// Adds a line feed unless the text is empty or ends with one.
  void end_line();
  void truncate(std::size_t size);

  [[nodiscard]] MappedText slice(Range range) const;
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] std::size_t size() const { return text_.size(); }
  [[nodiscard]] bool empty() const { return text_.empty(); }
  [[nodiscard]] const std::vector<Piece>& pieces() const { return pieces_; }
  /// The index of the piece that holds `offset`; of the last one for size(). The text must not be empty.
  [[nodiscard]] std::size_t piece_index(std::size_t offset) const;
  /// `offset` may be size().
  [[nodiscard]] Location location_at(std::size_t offset) const {
    return empty() ? no_location : pieces_[piece_index(offset)].location_at(offset);
  }

 private:
  void append_piece(std::string_view text, Location origin, bool is_verbatim);

  std::string text_;
  std::vector<Piece> pieces_;
};

}  // namespace gpupp
