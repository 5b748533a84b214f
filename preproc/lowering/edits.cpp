#include "preproc/lowering/edits.h"

#include <algorithm>

namespace gpupp::lowering {

void Code::literal(std::string_view value) {
  while (!value.empty()) {
    // A #line goes with the line after it, and an empty line with the one before.
    const std::size_t start = value.starts_with("#line ") ? value.find('\n') + 1 : 0;
    const std::size_t size = std::min(value.find_first_not_of('\n', value.find('\n', start)), value.size());
    text.append_generated("    " + string_literal(value.substr(0, size)) + '\n', no_location);
    value.remove_prefix(size);
  }
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != parts.data()) text += separator;
    text += part;
  }
  return text;
}

MappedText Edits::written_at(Index token, std::string_view text) const {
  MappedText written;
  written.append_generated(text, tokens_.location(token));
  return written;
}

void Edits::replace(Index first, Index last, std::string_view text) {
  replace(tokens_.range(first, last), written_at(first, text));
}

void Edits::insert_before(Index token, std::string_view text) {
  replace({tokens_[token].begin, tokens_[token].begin}, written_at(token, text));
}

std::vector<std::size_t> Edits::offsets() const {
  std::vector<std::size_t> starts(edits_.size());
  std::ranges::transform(edits_, starts.begin(), [](const Edit& edit) { return edit.range.begin; });
  return starts;
}

MappedText Edits::apply() {
  std::ranges::stable_sort(edits_, [](const Edit& left, const Edit& right) {
    if (left.range.begin != right.range.begin) return left.range.begin < right.range.begin;
    // Insertions first, then the longest. The size 0 wraps round to the greatest.
    return left.range.size() - 1 > right.range.size() - 1;
  });
  const MappedText& input = tokens_.text();
  MappedText output;
  std::size_t copied = 0;
  for (const Edit& edit : edits_) {
    if (edit.range.begin < copied) continue;
    output.append(input, {copied, edit.range.begin});
    output.append(edit.text);
    copied = edit.range.end;
  }
  output.append(input, {copied, input.size()});
  return output;
}

}  // namespace gpupp::lowering
