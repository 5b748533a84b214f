#include "preproc/engine/prolog/module_body.h"

#include <algorithm>
#include <array>

#include "preproc/engine/source/lexer.h"

namespace gpupp::prolog {
namespace {

constexpr auto npos = std::string_view::npos;

bool is_word_byte(char byte) { return is_name_byte(byte) && byte != '$'; }
bool is_quote(char byte) { return byte == '\'' || byte == '"'; }
bool is_symbol(char byte) { return std::string_view("+-*/\\^<>=~:?@#&$").find(byte) != npos; }

// Appends the quoted text at `begin` with standard escapes, and gives its end. In the dialect a backslash
// quotes any character but n, t and r, and '[]' is the empty list.
std::size_t respell_quoted(std::string_view text, std::size_t begin, std::string& out) {
  const char quote = text[begin];
  const std::size_t start = out.size();
  out += quote;
  for (std::size_t at = begin + 1; at < text.size(); ++at) {
    char byte = text[at];
    if (byte == quote) {
      if (at + 1 == text.size() || text[at + 1] != quote) {
        out += quote;
        if (std::string_view(out).substr(start + 1, out.size() - start - 2) == "[]")
          out.replace(start, npos, "[]");
        return at + 1;
      }
      ++at;
    } else if (byte == '\\' && at + 1 < text.size()) {
      byte = text[++at];
      byte = byte == 'n' ? '\n' : byte == 't' ? '\t' : byte == 'r' ? '\r' : byte;
    }
    if (byte == '\n') {
      out += "\\n";
    } else {
      if (byte == quote || byte == '\\') out += '\\';
      out += byte;
    }
  }
  return text.size();
}

// The dialect's reader takes `:-==(`, `->\+` and `*-` for two operators each, a standard reader for one.
// Gives the length of the first in `symbols`.
std::size_t first_operator_size(std::string_view symbols) {
  static constexpr std::array<std::string_view, 33> longest_first = {
      "\\=@=", "-->", "*->", "=:=", "=\\=", "\\==", "=@=", "@=<", "@>=", ":-", "->",
      "\\+",   "\\=", "==",  "=<",  ">=",   "@<",   "@>",  "**",  "//",  "<<", ">>",
      "/\\",   "\\/", "=",   "<",   ">",    "+",    "-",   "*",   "/",   "^",  ":"};
  for (const std::string_view name : longest_first) {
    if (symbols.starts_with(name)) return name.size();
  }
  return symbols.size();
}

class BodyCutter {
 public:
  BodyCutter(const Module& module, const std::vector<std::string>& arguments, const Note& call)
      : module_(module), arguments_(arguments), call_(call) {
    keep_trimmed_lines();
  }

  Body cut() {
    Body body;
    std::string literal = read_literal();
    for (; at_ < text_.size(); literal = read_literal()) {
      literal.erase(0, literal.find_first_not_of(" \t\n"));
      body.items.push_back(read_item());
      body.items.back().literal_before = literal.empty() ? " " : literal;
    }
    body.last_literal = literal.erase(0, literal.find_first_not_of(" \t"));
    return body;
  }

 private:
  void keep_trimmed_lines() {
    const std::string_view body = module_.body;
    for (std::size_t begin = 0, end = 0; begin < body.size(); begin = end + 1) {
      end = std::min(body.find('\n', begin), body.size());
      const std::string_view line = trim(body.substr(begin, end - begin));
      if (line.empty() || line.front() == '%') continue;
      if (!text_.empty()) text_ += '\n';
      lines_.push_back({text_.size(), static_cast<std::size_t>(line.data() - body.data())});
      text_ += line;
    }
  }

  // Offsets are asked for in rising order.
  std::size_t offset_in_body() {
    while (line_ + 1 < lines_.size() && lines_[line_ + 1].in_text <= at_) ++line_;
    return lines_[line_].in_body + (at_ - lines_[line_].in_text);
  }

  char peek(std::size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }

  std::string_view take(std::size_t size) {
    const std::string_view taken = std::string_view(text_).substr(at_, size);
    at_ += taken.size();
    return taken;
  }

  // A number goes on over `inner`: the dot of 1.5, or the apostrophe of 1'000.
  std::string_view take_word(char inner) {
    std::size_t size = 0;
    const auto continues_number = [&] {
      return is_digit(peek()) && peek(size) == inner &&
             (inner == '.' ? is_digit(peek(size + 1)) : is_word_byte(peek(size + 1)));
    };
    while (is_word_byte(peek(size)) || continues_number()) ++size;
    return take(size);
  }

  // Nothing is replaced inside a literal string, not even in an item that stands there.
  const std::string* value_of(std::string_view word) const {
    const auto found = std::find(module_.parameters.begin(), module_.parameters.end(), word);
    if (literal_quote_ != '\0' || found == module_.parameters.end()) return nullptr;
    return &arguments_[found - module_.parameters.begin()];
  }

  std::string read_literal() {
    std::string literal;
    while (at_ < text_.size() && peek() != '@') {
      if (literal_quote_ != '\0') {
        if (peek() == literal_quote_) literal_quote_ = '\0';
        literal += take(peek() == '\\' && peek(1) != '@' ? 2 : 1);
      } else if (is_word_byte(peek())) {
        const std::string_view word = take_word('\'');
        const std::string* value = value_of(word);
        if (value != nullptr && literal.ends_with('-') && value->starts_with('-')) literal += ' ';
        literal += value != nullptr ? *value : word;
      } else {
        if (is_quote(peek())) literal_quote_ = peek();
        literal += take(1);
      }
    }
    return literal;
  }

  Item read_item() {
    Item item;
    const std::size_t start = offset_in_body();
    item.anchors.push_back({0, start});
    ++at_;
    for (int depth = 0; peek() != '.' || depth > 0;) {
      if (at_ == text_.size()) {
        throw RuleError(
            {module_.place_in_body(start),
             "this goal or clause does not end",
             {call_,
              {0, "close its brackets and quotes, and end it with '.'; literal text cannot hold '@'"}}});
      }
      if (peek() == '(' || peek() == '[' || peek() == '{') ++depth;
      if (peek() == ')' || peek() == ']' || peek() == '}') --depth;
      item.anchors.push_back({item.text.size(), offset_in_body()});
      read_token(item);
    }
    item.anchors.push_back({item.text.size(), offset_in_body()});
    ++at_;
    item.text += " .";
    return item;
  }

  void read_token(Item& item) {
    std::string& out = item.text;
    if (is_quote(peek())) {
      at_ = respell_quoted(text_, at_, out);
    } else if (peek() == '0' && peek(1) == '\'') {
      out += take(peek(2) == '\\' || peek(2) == '\'' ? 4 : 3);
    } else if (is_word_byte(peek())) {
      const std::string_view word = take_word('.');
      const std::string* value = value_of(word);
      item.has_parameters = item.has_parameters || value != nullptr;
      out += value != nullptr ? respell_argument(*value) : word;
    } else if (peek() == '%') {
      take(text_.find('\n', at_) - at_);
    } else if (is_symbol(peek())) {
      read_operator(out);
    } else {
      if (peek() == '{') out += ' ';  // Right after a name or an operator, it would open a dict.
      out += take(1);
    }
  }

  void read_operator(std::string& out) {
    if (!out.empty() && (is_symbol(out.back()) || out.back() == '.')) out += ' ';
    if (peek() == '=' && peek(1) == '.' && peek(2) == '.') {
      out += take(3);
      return;
    }
    std::size_t size = 0;
    while (is_symbol(peek(size))) ++size;
    const bool is_whole_argument = std::string_view(",)]|").find(peek(size)) != npos;
    if (!is_whole_argument) size = first_operator_size(std::string_view(text_).substr(at_, size));
    out += take(size);
  }

  const Module& module_;
  const std::vector<std::string>& arguments_;
  const Note& call_;
  std::string text_;                 // The body's lines, trimmed.
  std::vector<Item::Anchor> lines_;  // Where each starts.
  std::size_t line_ = 0;
  std::size_t at_ = 0;
  char literal_quote_ = '\0';
};

}  // namespace

std::size_t Item::offset_in_body(std::size_t offset) const {
  const auto after = std::partition_point(anchors.begin(), anchors.end(),
                                          [&](const Anchor& anchor) { return anchor.in_text <= offset; });
  return std::prev(after)->in_body;
}

Body cut_body(const Module& module, const std::vector<std::string>& arguments, const Note& call) {
  return BodyCutter(module, arguments, call).cut();
}

std::string respell_argument(std::string_view argument) {
  std::string text = argument.starts_with('-') ? " " : "";  // Not to join the operator before it.
  for (std::size_t at = 0; at < argument.size();) {
    if (is_quote(argument[at])) {
      at = respell_quoted(argument, at, text);
    } else {
      text += argument[at++];
    }
  }
  return text;
}

}  // namespace gpupp::prolog
