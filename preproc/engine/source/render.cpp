// Follows the line number that a compiler would count, and corrects it before the first token of a line.
// Working by tokens keeps directives out of comments, raw strings and spliced lines.
#include "preproc/engine/source/render.h"

#include <algorithm>
#include <vector>

#include "preproc/engine/source/lexer.h"

namespace gpupp {
namespace {

class Renderer {
 public:
  Renderer(const MappedText& text, const SourceManager& sources)
      : mapped_(text), text_(text.text()), sources_(sources) {}

  std::string run() {
    Lexer lexer(text_);
    copy_to(byte_order_mark_size(text_));
    if (const Location first = mapped_.location_at(copied_); first != no_location) {
      if (mapped_.pieces().front().is_verbatim) correct(sources_.position(first));
    }
    std::size_t line_begin = copied_;
    std::size_t previous_end = copied_;
    bool follows_name = false;
    for (Token token = lexer.next(); token.kind != TokenKind::end; token = lexer.next()) {
      const std::size_t previous_piece = piece_;
      advance_piece(token.begin);
      if (token.is("(") && follows_name) {
        // A directive here would keep a function-like macro from being expanded.
      } else if (token.starts_line) {
        line_begin = logical_line_begin(previous_end, token.begin);
        if (token.in_directive) {
          start_directive(token, Lexer(lexer).next(), line_begin);
        } else {
          start_line(token, line_begin);
        }
      } else if (piece_ != previous_piece && !token.in_directive && token.begin > line_begin) {
        continue_line(token);
      }
      previous_end = token.end();
      follows_name = token.kind == TokenKind::name && !token.in_directive;
    }
    copy_to(text_.size());
    return std::move(output_);
  }

 private:
  static constexpr int widest_indent = 200;

  [[nodiscard]] const MappedText::Piece& piece() const { return mapped_.pieces()[piece_]; }

  void advance_piece(std::size_t offset) {
    const auto& pieces = mapped_.pieces();
    while (piece_ + 1 < pieces.size() && pieces[piece_ + 1].offset <= offset) ++piece_;
  }

  [[nodiscard]] int lines_between(std::size_t begin, std::size_t end) const {
    return static_cast<int>(std::ranges::count(text_.substr(begin, end - begin), '\n'));
  }

  void copy_to(std::size_t offset) {
    line_ += lines_between(copied_, offset);
    output_ += text_.substr(copied_, offset - copied_);
    copied_ = offset;
  }

  /// Only blanks and comments lie between `previous_end` and the token.
  [[nodiscard]] std::size_t logical_line_begin(std::size_t previous_end, std::size_t token) const {
    const std::string_view head = text_.substr(0, token + 1);
    Lexer lexer(head, previous_end);
    std::size_t begin = previous_end;
    for (std::size_t next = lexer.skip_line(); next <= token; next = lexer.skip_line()) begin = next;
    return begin;
  }

  [[nodiscard]] bool is_current(const Position& position) const {
    return is_known_ && position.line == line_ && position.file == file_;
  }

  /// The output is at the start of a line. Returns true if that line needed a directive.
  bool correct(const Position& position) {
    if (is_current(position)) return false;
    output_ += "#line " + std::to_string(position.line);
    if (!is_known_ || position.file != file_) output_ += ' ' + string_literal(position.file);
    output_ += '\n';
    file_ = position.file;
    line_ = position.line;
    is_known_ = true;
    corrected_depth_ = depth_;
    return true;
  }

  /// Keeps the compiler's caret under the right column.
  void indent(const Position& position, std::size_t present) {
    const int missing = std::min(position.column - 1, widest_indent) - static_cast<int>(present);
    if (piece().is_verbatim && missing > 0) output_.append(missing, ' ');
  }

  void start_line(const Token& token, std::size_t line_begin) {
    const Location origin = piece().location_at(token.begin);
    if (origin == no_location) return;
    Position position = sources_.position(origin);
    const int leading_lines = lines_between(line_begin, token.begin);
    position.line = std::max(1, position.line - leading_lines);
    copy_to(line_begin);
    const bool is_cut = piece().offset >= line_begin && leading_lines == 0 && !token.in_directive;
    correct(position);
    if (is_cut) indent(position, token.begin - line_begin);
  }

  void continue_line(const Token& token) {
    if (!piece().is_verbatim) return;
    copy_to(token.begin);
    const Position position = sources_.position(piece().location_at(token.begin));
    if (is_current(position)) return;
    output_ += '\n';
    ++line_;
    correct(position);
    indent(position, 0);
  }

  void start_directive(const Token& hash, const Token& name, std::size_t line_begin) {
    const bool is_named = !name.starts_line;
    if (is_named && (name.is("else") || name.is("endif") || name.spelling().starts_with("elif"))) {
      // The compiler may have skipped the branch that ends here, and a directive of ours with it.
      if (depth_ > 0 && corrected_depth_ >= depth_) is_known_ = false;
      if (name.is("endif") && depth_ > 0) corrected_depth_ = std::min(corrected_depth_, --depth_);
      return;
    }
    start_line(hash, line_begin);
    if (!is_named) return;
    if (name.is("line") && piece().origin == no_location) is_known_ = false;
    if (name.is("if") || name.is("ifdef") || name.is("ifndef")) ++depth_;
  }

  const MappedText& mapped_;
  std::string_view text_;
  const SourceManager& sources_;
  std::string output_;
  std::size_t copied_ = 0;
  std::size_t piece_ = 0;
  bool is_known_ = false;  ///< Whether the compiler surely is at file_ and line_.
  std::string_view file_;
  int line_ = 0;
  int depth_ = 0;            ///< Of conditionals.
  int corrected_depth_ = 0;  ///< The open conditionals up to this depth hold a directive of ours.
};

}  // namespace

std::string render_with_lines(const MappedText& text, const SourceManager& sources) {
  return Renderer(text, sources).run();
}

}  // namespace gpupp
