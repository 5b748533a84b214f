// Reads pieces of a definition as one text, and knows where each character came from.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "preproc/engine/scanner/scanner.h"

namespace gpupp::scanner {

class Cursor {
 public:
  static constexpr std::size_t max_nesting = 200;

  // Counts one level of brackets while it lives.
  class Nesting {
   public:
    explicit Nesting(Cursor& cursor);
    ~Nesting() { --cursor_.depth_; }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;

   private:
    Cursor& cursor_;
  };

  // An error at the end of the text is reported at `end_offset`.
  Cursor(std::string_view definition, const std::vector<Extent>& pieces, std::size_t end_offset);

  bool at_end() const { return position_ == text_.size(); }
  std::string_view rest() const { return std::string_view(text_).substr(position_); }
  char peek(std::size_t ahead = 0) const { return ahead < rest().size() ? text_[position_ + ahead] : '\0'; }
  std::size_t offset() const { return offsets_[position_]; }

  char take();
  void skip(std::size_t count) { position_ += count; }
  void skip_blanks();
  void skip_piece();
  bool accept(std::string_view text);

  // These skip blanks first.
  bool accept_token(std::string_view text);
  void expect_token(std::string_view text, const std::string& purpose);
  std::string take_name(const std::string& purpose);
  std::string take_quoted();  // Encoded, without its quotes.

  [[noreturn]] void fail(const std::string& message) const { throw PatternError(offset(), message); }

 private:
  std::string text_;
  std::vector<std::size_t> offsets_;
  std::size_t position_ = 0;
  std::size_t depth_ = 0;
};

// Refuses a part of Planning C that gpupp leaves out.
[[noreturn]] void fail_unsupported(std::size_t offset, const std::string& construct,
                                   const std::string& way_out = {});

}  // namespace gpupp::scanner
