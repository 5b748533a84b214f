#include "preproc/lowering/device_text.h"

#include <algorithm>

#include "preproc/engine/source/limits.h"
#include "preproc/engine/source/render.h"

namespace gpupp::lowering {
namespace {

/// OpenCL C 1.2 has no variadic macros, so these cannot be left to its preprocessor.
bool drops_arguments(const Word& word) {
  return word.is_any({"plan_first", "plan_last", "plan_get_first", "plan_get_last", "plan_group_vectorize",
                      "plan_group_typize"});
}

/// `1'000LL` as `1000L`.
std::string device_number(std::string number) {
  std::erase(number, '\'');
  const std::size_t suffix = std::min(number.find("ll"), number.find("LL"));
  if (suffix != std::string::npos) number.erase(suffix, 1);
  return number;
}

/// OpenCL C still has trigraphs, and C++17 has none.
std::string without_trigraphs(std::string literal) {
  for (std::size_t at = literal.find("??"); at != std::string::npos; at = literal.find("??", at + 1)) {
    literal.insert(at + 1, 1, '\\');
  }
  return literal;
}

}  // namespace

void DeviceText::copy_gap(Index previous, Index at, MappedText& text) const {
  const MappedText& input = tokens_.text();
  Range range{tokens_[previous].end(), tokens_[at].begin};
  std::string_view gap = std::string_view(input.text()).substr(range.begin, range.size());
  if (tokens_[at].starts_line) {
    constexpr std::ptrdiff_t most_lines = 4;
    const auto lines = std::clamp<std::ptrdiff_t>(std::ranges::count(gap, '\n'), 1, most_lines);
    if (!text.empty()) text.append_generated(std::string(lines, '\n'), no_location);
    gap.remove_prefix(gap.rfind('\n') + 1);
    range.begin = range.end - gap.size();
  }
  if (gap.find_first_not_of(' ') == std::string_view::npos) {
    text.append(input, range);
  } else {
    text.append_generated(std::string(gap.find('\n') == std::string_view::npos ? gap.size() : 1, ' '),
                          no_location);
  }
}

/// Gives the last token that it used.
Index DeviceText::copy_token(Index at, Style style, Excerpt& excerpt) {
  const Word& word = tokens_[at];
  std::string written = word.spelling();
  Index last = at;
  if (word.kind == TokenKind::string) written = without_trigraphs(written);
  if (style != Style::verbatim) {
    const Word& next = tokens_[at + 1];
    if (drops_arguments(word) && next.is("(") && next.partner != 0) {
      written = "gpupp_no_effect()";
      last = next.partner;
    } else if (word.is("long") && next.is("long") && tokens_.next(at) == at + 1) {
      last = at + 1;
    } else if (word.kind == TokenKind::number) {
      written = device_number(written);
    } else if (style == Style::block && word.is_name() && may_expand(at)) {
      written = expand(written, at);
    }
  }
  if (written == word.text) {
    if (word.is_name()) excerpt.names.insert(written);
    excerpt.text.append(tokens_.text(), tokens_.range(at, at));
    return last;
  }
  for (const Token& token : tokenize(written)) excerpt.names.insert(token.spelling());
  // Blanks keep a macro's value from joining its neighbours.
  if (word.is_name() && last == at && word.text == word.spelling()) written = ' ' + written + ' ';
  excerpt.text.append_generated(written, tokens_.location(at));
  return last;
}

Excerpt DeviceText::copy(Index first, Index end, Style style) {
  Excerpt excerpt;
  for (Index at = first; at < end; ++at) {
    // A conditional around the whole excerpt does not reach the device, and hides nothing from it.
    if (tokens_[at].host_branch >= first) continue;
    copy_gap(at - 1, at, excerpt.text);
    at = copy_token(at, style, excerpt);
  }
  excerpt.text.end_line();
  return excerpt;
}

const Excerpt& DeviceText::blocks() {
  if (blocks_) return *blocks_;
  Excerpt all;
  for (const Block& block : unit_.blocks) {
    block_begin_ = block.begin;
    Excerpt excerpt = copy(block.first, block.end, Style::block);
    all.text.append(excerpt.text);
    all.names.merge(excerpt.names);
  }
  block_begin_ = 0;
  return blocks_.emplace(std::move(all));
}

std::string DeviceText::render(const MappedText& text) const {
  return unit_.options.source_lines ? render_with_lines(text, unit_.sources) : text.text();
}

bool DeviceText::may_expand(Index at) const {
  if (!tokens_[at].in_directive) return true;
  Index hash = at;
  while (!tokens_[hash].starts_line) --hash;
  if (at == hash + 1) return false;
  if (tokens_[hash + 1].is_any({"if", "elif"})) {
    return !tokens_[at - 1].is("defined") && !(tokens_[at - 1].is("(") && tokens_[at - 2].is("defined"));
  }
  if (tokens_[hash + 1].is("pragma")) return tokens_[hash + 2].is("unroll") && at > hash + 2;
  if (!tokens_[hash + 1].is("define") || at == hash + 2) return false;
  const Word& opener = tokens_[hash + 3];
  if (!opener.is("(") || opener.begin != tokens_[hash + 2].end()) return true;
  for (Index parameter = hash + 4; parameter < opener.partner; ++parameter) {
    if (tokens_[parameter].text == tokens_[at].text) return false;
  }
  return true;
}

void DeviceText::index_definitions() {
  definitions_.emplace();
  auto block = unit_.blocks.begin();
  for (Index at = 1; at < tokens_.end(); ++at) {
    if (!tokens_.is_directive(at, "define") && !tokens_.is_directive(at, "undef")) continue;
    // A branch for the device counts if the host could have taken it but for __GPU__.
    Index outer = at;
    while (outer != 0 && tokens_[outer].side == Side::device) outer = tokens_[outer].branch;
    if (!tokens_[outer].is_active) continue;
    while (block != unit_.blocks.end() && block->end < at) ++block;
    const bool is_in_block = block != unit_.blocks.end() && block->first <= at;
    (*definitions_)[tokens_[at + 2].spelling()].push_back({at, is_in_block});
  }
}

/// Whether the two stand outside the blocks, in different branches that only the device reads.
bool DeviceText::are_device_alternatives(const Definition& earlier, const Definition& later) const {
  const Word& first = tokens_[earlier.hash];
  const Word& second = tokens_[later.hash];
  return !later.is_in_block && first.side == Side::device && second.side == Side::device &&
         tokens_[first.branch].partner == second.branch;
}

/// None if the device does not see the macro, or sees its definition in a block.
std::optional<std::string> DeviceText::value_of(const std::string& name, Index at) const {
  const Macro* macro = unit_.input.macros.find(name, tokens_.location(at));
  if (macro != nullptr && macro->is_fallback) return std::nullopt;
  const auto history = definitions_->find(name);
  const std::vector<Definition> none;
  Definition latest{0, false};
  bool is_host_only = false;
  for (const Definition& definition : history != definitions_->end() ? history->second : none) {
    if (definition.hash > at) break;
    const Index host_branch = tokens_[definition.hash].host_branch;
    const bool reaches_device = host_branch == 0 || host_branch == tokens_[at].host_branch;
    if (reaches_device && are_device_alternatives(latest, definition)) {
      throw tokens_.error(at, "only the device can tell which definition of '" + name + "' holds")
          .note(tokens_.location(definition.hash), "move this conditional into a block");
    }
    if (reaches_device) latest = definition;
    is_host_only = !reaches_device;
  }
  if (latest.hash == 0) {
    if (macro == nullptr || macro->parameters || is_host_only) return std::nullopt;
    return std::string(unit_.sources.text(macro->body));
  }
  const Index defined = latest.hash + 2;
  const Index end = tokens_.line_end(defined);
  const bool has_parameters =
      tokens_[defined + 1].is("(") && tokens_[defined + 1].begin == tokens_[defined].end();
  if (latest.is_in_block || has_parameters || tokens_.is_directive(latest.hash, "undef")) return std::nullopt;
  Indexes value;
  for (Index word = defined + 1; word < end; ++word) value.push_back(word);
  return tokens_.join(value);
}

void DeviceText::expand_into(const std::string& name, Index at, std::vector<std::string>& open,
                             std::string& text) {
  if (open.size() > limits::nesting || text.size() > limits::macro_bytes) {
    throw tokens_.error(at, "the macro '" + open.front() + "' is too large or too deeply nested");
  }
  const auto value = std::ranges::find(open, name) == open.end() ? value_of(name, at) : std::nullopt;
  if (!value) {
    if (name != "long" || !text.ends_with(" long ")) text += name;
    return;
  }
  if (block_begin_ != 0) replaced_.emplace(block_begin_, name);
  open.push_back(name);
  for (const Token& token : tokenize(*value)) {
    text += ' ';
    if (token.kind == TokenKind::name) {
      expand_into(token.spelling(), at, open, text);
    } else {
      text += token.kind == TokenKind::number ? device_number(token.spelling()) : token.spelling();
    }
  }
  text += ' ';  // Even an empty value counts against the limit.
  open.pop_back();
}

std::string DeviceText::expand(const std::string& name, Index at) {
  if (!definitions_) index_definitions();
  std::vector<std::string> open;
  std::string text;
  expand_into(name, at, open, text);
  return std::string(trim(text));
}

}  // namespace gpupp::lowering
