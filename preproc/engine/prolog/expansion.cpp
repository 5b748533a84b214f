#include "preproc/engine/prolog/expansion.h"

#include <algorithm>
#include <cstdint>

#include "preproc/engine/source/lexer.h"

namespace gpupp::prolog {
namespace {

enum class Edit : std::uint8_t { keep, drop, escape };

// Decides what becomes of each byte. The C++ lexer cannot: here a quote may run over a line end.
class Editor {
 public:
  explicit Editor(const std::vector<Piece>& pieces) {
    for (const Piece& piece : pieces) {
      const bool is_verbatim = piece.kind == Piece::Kind::verbatim;
      for (const char byte : piece.text) text_ += is_verbatim && byte != '\n' ? ';' : byte;
    }
    edits_.resize(text_.size(), Edit::keep);
    while (at_ < text_.size()) edit_line();
  }

  Edit edit(std::size_t offset) const { return edits_[offset]; }
  // The call may share its line with other text, which a directive or a `//` comment cannot.
  bool needs_line_start() const { return starts_with_directive_; }
  bool needs_line_end() const { return takes_rest_of_line_; }

 private:
  void edit_line() {
    const std::size_t begin = at_;
    while (at_ < text_.size() && is_blank(text_[at_])) ++at_;
    if (at_ == text_.size() || text_[at_] == '\n') {
      at_ = std::min(at_ + 1, text_.size());
      std::fill(edits_.begin() + begin, edits_.begin() + at_, Edit::drop);
      return;
    }
    takes_rest_of_line_ = text_[at_] == '#';
    if (!has_text_) starts_with_directive_ = takes_rest_of_line_;
    has_text_ = true;
    while (at_ < text_.size() && text_[at_] != '\n') edit_token();
    if (at_ < text_.size()) {
      ++at_;
      takes_rest_of_line_ = false;
    }
  }

  void edit_token() {
    const std::string_view rest = std::string_view(text_).substr(at_);
    if (rest.starts_with("//")) {
      at_ += std::min(rest.find('\n'), rest.size());
      takes_rest_of_line_ = true;
    } else if (rest.starts_with("/*")) {
      at_ += Lexer(rest).next_with_comments().end();
    } else if (rest.front() == '"' || rest.front() == '\'') {
      edit_quoted();
    } else if (is_name_byte(rest.front())) {
      skip_word(rest);
    } else {
      at_ += std::max<std::size_t>(splice_size(rest, 0), 1);
    }
  }

  // The apostrophe of 1'000 and the inside of a raw string are no quotes.
  void skip_word(std::string_view rest) {
    const std::size_t size = std::find_if_not(rest.begin(), rest.end(), is_name_byte) - rest.begin();
    const bool may_be_raw = rest[size - 1] == 'R' && rest.substr(size).starts_with('"');
    at_ += is_digit(rest.front()) || may_be_raw ? Lexer(rest).next().end() : size;
  }

  void edit_quoted() {
    const char quote = text_[at_];
    bool& never_closes = never_closes_[quote == '"'];
    std::size_t end = at_ + 1;
    while (!never_closes && end < text_.size() && text_[end] != quote) end += text_[end] == '\\' ? 2 : 1;
    never_closes = never_closes || end >= text_.size();
    if (never_closes) {
      ++at_;
      return;
    }
    for (++at_; at_ < end; at_ += text_[at_] == '\\' ? 2 : 1) {
      if (text_[at_] == '\n' || text_[at_] == '\t') edits_[at_] = Edit::escape;
    }
    at_ = end + 1;
  }

  std::string text_;  // With verbatim text blotted out.
  std::vector<Edit> edits_;
  std::size_t at_ = 0;
  bool never_closes_[2] = {false, false};
  bool has_text_ = false;
  bool starts_with_directive_ = false;
  bool takes_rest_of_line_ = false;
};

std::string edited(std::string_view text, std::size_t offset, const Editor& editor) {
  std::string result;
  for (const char byte : text) {
    const Edit edit = editor.edit(offset++);
    if (edit == Edit::keep) result += byte;
    if (edit == Edit::escape) result += byte == '\n' ? "\\n" : "\\t";
  }
  return result;
}

}  // namespace

void Expansion::append(Piece::Kind kind, Place origin, std::string_view text) {
  if (text.empty()) return;
  const bool continues = kind == Piece::Kind::generated && !pieces_.empty() && pieces_.back().kind == kind &&
                         pieces_.back().origin == origin;
  if (!continues) pieces_.push_back({kind, origin, ""});
  pieces_.back().text += text;
  size_ += text.size();
}

void Expansion::end_goal(std::size_t start) {
  if (size_ == start || pieces_.back().kind != Piece::Kind::generated) return;
  if (pieces_.back().text.ends_with('\n')) {
    pieces_.back().text.pop_back();
    --size_;
  }
}

std::vector<Piece> Expansion::finish(std::string_view prefix) && {
  std::string opening = has_prefix_ && !trim(prefix).empty() ? std::string(trim(prefix)) + " " : "";
  if (has_brackets_) {
    opening += "{\n";
    append(Piece::Kind::generated, call_, "\n}");
  }
  pieces_.insert(pieces_.begin(), {Piece::Kind::generated, call_, opening});

  const Editor editor(pieces_);
  std::size_t offset = 0;
  for (Piece& piece : pieces_) {
    const std::size_t size = piece.text.size();
    if (piece.kind == Piece::Kind::generated) piece.text = edited(piece.text, offset, editor);
    offset += size;
  }
  if (editor.needs_line_start()) pieces_.front().text.insert(0, "\n");
  if (editor.needs_line_end()) append(Piece::Kind::generated, call_, "\n");
  std::erase_if(pieces_, [](const Piece& piece) { return piece.text.empty(); });
  return std::move(pieces_);
}

}  // namespace gpupp::prolog
