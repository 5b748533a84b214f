#include "preproc/engine/scanner/cursor.h"

#include "preproc/engine/scanner/encoding.h"

namespace gpupp::scanner {

Cursor::Nesting::Nesting(Cursor& cursor) : cursor_(cursor) {
  if (cursor.depth_ == max_nesting)
    cursor.fail("brackets nest more than " + std::to_string(max_nesting) + " deep");
  ++cursor.depth_;
}

Cursor::Cursor(std::string_view definition, const std::vector<Extent>& pieces, std::size_t end_offset) {
  for (const Extent& piece : pieces) {
    text_ += definition.substr(piece.begin, piece.size());
    for (std::size_t offset = piece.begin; offset < piece.end; ++offset) offsets_.push_back(offset);
  }
  offsets_.push_back(end_offset);
}

char Cursor::take() {
  if (at_end()) fail("the text ends too early");
  return text_[position_++];
}

void Cursor::skip_blanks() {
  while (is_space(peek())) ++position_;
}

void Cursor::skip_piece() {
  while (!at_end() && offsets_[position_] == offsets_[position_ - 1] + 1) ++position_;
}

bool Cursor::accept(std::string_view text) {
  if (!rest().starts_with(text)) return false;
  position_ += text.size();
  return true;
}

bool Cursor::accept_token(std::string_view text) {
  skip_blanks();
  return accept(text);
}

void Cursor::expect_token(std::string_view text, const std::string& purpose) {
  if (!accept_token(text)) fail("expected '" + std::string(text) + "' " + purpose);
}

std::string Cursor::take_name(const std::string& purpose) {
  skip_blanks();
  std::string name;
  while (is_word_character(peek())) name += take();
  if (name.empty()) fail("expected " + purpose);
  return name;
}

std::string Cursor::take_quoted() {
  skip_blanks();
  const std::size_t start = offset();
  const char quote = take();
  std::string text;
  while (!at_end() && peek() != '\n') {
    char c = take();
    if (c == quote && !accept({&quote, 1})) return text;
    if (c == '\\' && !at_end()) {
      c = take();
      if (c == '\\' || c == 'n' || c == 't') text += '\\';
    }
    if (c == '\t')
      text += "\\t";
    else
      text += c;
  }
  throw PatternError(start, "this quote is never closed");
}

void fail_unsupported(std::size_t offset, const std::string& construct, const std::string& way_out) {
  throw PatternError(offset, construct + " is not supported" + (way_out.empty() ? "" : "; " + way_out));
}

}  // namespace gpupp::scanner
