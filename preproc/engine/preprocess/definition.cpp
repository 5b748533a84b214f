#include "preproc/engine/preprocess/definition.h"

#include <algorithm>

#include "preproc/engine/preprocess/directive.h"
#include "preproc/engine/source/diagnostics.h"
#include "preproc/engine/source/lexer.h"

namespace gpupp {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::string_view openers = "([{";
constexpr std::string_view closers = ")]}";

/// Past the `closer` that ends what opens at `open`, where a backslash hides the next byte; npos if none
/// does.
std::size_t skip_delimited(std::string_view text, std::size_t open, char closer) {
  for (std::size_t at = open + 1; at < text.size(); at += text[at] == '\\' ? 2 : 1) {
    if (text[at] == closer) return at + 1;
  }
  return npos;
}

/// Past the word, number or quoted text at `at`, or else past one byte. npos for a quote that is not closed.
std::size_t skip_lexeme(std::string_view text, std::size_t at) {
  const std::string_view rest = text.substr(at);
  if (rest[0] == '\'' || rest[0] == '"') return skip_delimited(text, at, rest[0]);
  if (rest.starts_with("0'") && rest.size() > 3) {  // Prolog's character code.
    return at + (rest[2] == '\\' || rest.starts_with("0'''") ? 4 : 3);
  }
  if (is_digit(rest[0])) return Lexer(text, at).next().end();
  if (!is_name_byte(rest[0])) return at + 1;
  return at + (std::ranges::find_if_not(rest, is_name_byte) - rest.begin());
}

class DefinitionReader {
 public:
  DefinitionReader(DefinitionKind kind, std::string_view text, std::size_t hash, std::size_t begin,
                   const std::function<void(MappedText&, Range)>& copy)
      : kind_(kind), text_(text), copy_(copy), hash_(hash), at_(begin), copied_(begin) {}

  DefinitionExtent run() {
    while (!in_body_ || !open_.empty()) {
      if (at_ >= text_.size()) throw unfinished();
      if (!skip_comment()) step();
    }
    copy_(result_, {copied_, at_});
    const Token semicolon = Lexer(text_, at_).next();
    if (!semicolon.is(";"))
      throw explained(Error(location(at_ - 1), "expected ';' after the definition's body"));
    std::size_t end = semicolon.end();
    while (end < text_.size() && is_blank(text_[end])) ++end;
    end = end < text_.size() && text_[end] == '\n' ? end + 1 : semicolon.end();
    return {{0, location(hash_), std::move(result_)}, end};
  }

 private:
  [[nodiscard]] Location location(std::size_t offset) const {
    MappedText byte;
    copy_(byte, {offset, offset + 1});
    return byte.location_at(0);
  }

  [[nodiscard]] Error unfinished() const {
    Error error(location(hash_), "this definition does not end");
    if (!suspect_ && !open_.empty()) error.note(location(open_.back()), "this bracket is never closed");
    return explained(std::move(error));
  }

  [[nodiscard]] Error explained(Error error) const {
    if (suspect_) error.notes.push_back(*suspect_);
    return error;
  }

  void suspect(std::size_t offset, const char* message) {
    if (!suspect_) suspect_ = Note{location(offset), message};
  }

  [[nodiscard]] std::size_t line_end() {
    if (line_end_ <= at_) line_end_ = std::min(text_.find('\n', at_), text_.size());
    return line_end_;
  }

  void drop_to(std::size_t end) {
    copy_(result_, {copied_, at_});
    for (; at_ < end; ++at_) {
      if (text_[at_] == '\n') copy_(result_, {at_, at_ + 1});
    }
    copied_ = end;
  }

  bool skip_comment() {
    const std::string_view rest = text_.substr(at_);
    const bool in_xpath = kind_ == DefinitionKind::pattern && !in_body_ && !open_.empty() &&
                          rest.size() > 2 && !is_blank(rest[2]) && rest[2] != '\n';
    const bool is_remark = rest[0] == '%' && kind_ == DefinitionKind::module && is_line_blank_;
    if (rest.starts_with("\r\n")) {
      drop_to(at_ + 1);
    } else if (is_remark || (rest.starts_with("//") && !in_xpath)) {
      drop_to(line_end());
    } else if (rest.starts_with("/*") && !in_xpath) {
      drop_to(Lexer(text_, at_).next_with_comments().end());
    } else {
      return false;
    }
    return true;
  }

  void step() {
    const char byte = text_[at_];
    is_line_blank_ = byte == '\n' || (is_line_blank_ && is_blank(byte));
    if (kind_ == DefinitionKind::pattern && in_body_) return step_in_pattern(byte);
    if (byte == ';' && open_.empty()) throw Error(location(at_), "expected '{' and the definition's body");
    count_bracket(byte);
    const std::size_t end = skip_lexeme(text_, at_);
    if ((byte == '\'' || byte == '"') && end > line_end())
      suspect(at_, "this quote is not closed on its line");
    at_ = std::min(end, text_.size());
  }

  /// Only braces count here, and a quote or class that its line does not close is an ordinary character.
  void step_in_pattern(char byte) {
    std::size_t end = npos;
    if (byte == '\\') end = at_ + 2;
    if (byte == '\'' || byte == '"' || byte == '[') {
      end = skip_delimited(text_.substr(0, line_end()), at_, byte == '[' ? ']' : byte);
    }
    if (byte == '{' || byte == '}') count_bracket(byte);
    at_ = end == npos ? at_ + 1 : std::min(end, text_.size());
  }

  void count_bracket(char byte) {
    if (openers.find(byte) != npos) {
      in_body_ = in_body_ || (byte == '{' && open_.empty());
      open_.push_back(at_);
    } else if (const std::size_t which = closers.find(byte); which != npos) {
      if (open_.empty()) throw Error(location(at_), "this bracket closes nothing");
      if (text_[open_.back()] != openers[which])
        suspect(open_.back(), "this bracket is closed by another kind");
      open_.pop_back();
    }
  }

  DefinitionKind kind_;
  std::string_view text_;
  const std::function<void(MappedText&, Range)>& copy_;
  std::size_t hash_;
  std::size_t at_;
  std::size_t copied_;
  std::size_t line_end_ = 0;
  MappedText result_;
  std::vector<std::size_t> open_;
  bool in_body_ = false;
  bool is_line_blank_ = false;
  std::optional<Note> suspect_;  ///< The likely cause, should the definition not end properly.
};

}  // namespace

std::optional<DefinitionKind> definition_kind(const std::string& directive_name) {
  const std::string name = lower_case(directive_name);
  if (name == "def_module") return DefinitionKind::module;
  if (name == "def_pattern") return DefinitionKind::pattern;
  return std::nullopt;
}

DefinitionExtent read_definition(DefinitionKind kind, std::string_view text, std::size_t hash,
                                 std::size_t begin, const std::function<void(MappedText&, Range)>& copy) {
  return DefinitionReader(kind, text, hash, begin, copy).run();
}

std::optional<BracketedList> read_list(std::string_view text, std::size_t open) {
  BracketedList list;
  std::size_t item = open + 1;
  std::size_t depth = 0;
  for (std::size_t at = item; at < text.size(); at = skip_lexeme(text, at)) {
    const bool closes = closers.find(text[at]) != npos;
    if (depth == 0 && (closes || text[at] == ',')) {
      const bool is_none = closes && list.items.empty() && trim(text.substr(item, at - item)).empty();
      if (!is_none) list.items.push_back({item, at});
      item = list.end = at + 1;
      if (closes) return list;
    } else if (closes) {
      --depth;
    } else if (openers.find(text[at]) != npos) {
      ++depth;
    }
  }
  return std::nullopt;
}

}  // namespace gpupp
