#include "preproc/engine/output/edits.h"

#include <algorithm>

#include "preproc/engine/expand/generated_text.h"
#include "preproc/engine/source/lexer.h"

namespace gpupp {
namespace {

using Chunk = VisibleText::Chunk;

bool is_first_on_line(std::string_view text, std::size_t offset, std::size_t start) {
  while (offset > start && is_blank(text[offset - 1])) --offset;
  if (offset == start) return true;
  const std::string_view line_end = text.substr(0, offset);
  return line_end.ends_with('\n') && !line_end.ends_with("\\\n") && !line_end.ends_with("\\\r\n");
}

bool is_last_on_line(std::string_view text, std::size_t offset) {
  while (offset < text.size() && is_blank(text[offset])) ++offset;
  return offset < text.size() && text[offset] == '\n';
}

/// `range`, widened to the whole of a macro's value or of a comment's line breaks.
Range widened(const VisibleText& visible, Range range) {
  if (range.size() == 0) return range;
  const Chunk& first = visible.chunks()[visible.chunk_index(range.begin)];
  const std::size_t last = visible.chunk_index(range.end - 1);
  return {first.kind == Chunk::Kind::literal ? range.begin : first.offset,
          visible.chunks()[last].kind == Chunk::Kind::literal ? range.end : visible.chunk_end(last)};
}

/// Replacements that share one macro's value become one edit, which spells out the rest of that value.
std::vector<Edit> replacement_edits(const Unit& unit, const VisibleText& visible, const PassResult& pass) {
  const std::string_view raw_text = unit.text.text();
  std::vector<Edit> edits;
  Range rest;  // Of the value in which the latest replacement ended.
  for (const Replacement& replacement : pass.replacements) {
    const Range whole = widened(visible, replacement.range);
    const Range raw = visible.raw_range(replacement.range);
    if (whole.begin >= rest.end) {
      if (!edits.empty()) visible.copy(edits.back().text, rest);
      edits.push_back({raw, {}, replacement.passes_source});
      rest.begin = whole.begin;
    }
    Edit& edit = edits.back();
    edit.range.end = raw.end;
    visible.copy(edit.text, {rest.begin, replacement.range.begin});
    rest = {replacement.range.end, whole.end};

    const Location origin = unit.text.location_at(raw.begin);
    const bool follows_edit = edits.size() > 1 && edits[edits.size() - 2].range.end == raw.begin;
    if (replacement.is_target &&
        (!edit.text.empty() || follows_edit || !is_first_on_line(raw_text, raw.begin, unit.first_offset))) {
      edit.text.append_generated("\n", origin);
    }
    append_result(edit.text, replacement.text);
    if (replacement.is_target && (rest.size() > 0 || !is_last_on_line(raw_text, raw.end))) {
      if (!edit.text.text().ends_with('\n')) edit.text.append_generated("\n", origin);
    }
  }
  if (!edits.empty()) visible.copy(edits.back().text, rest);
  return edits;
}

bool overlaps(const std::vector<Edit>& edits, Range range) {
  const auto next =
      std::ranges::partition_point(edits, [&](const Edit& edit) { return edit.range.end <= range.begin; });
  return next != edits.end() && next->range.begin < range.end;
}

}  // namespace

std::vector<Edit> make_edits(const Unit& unit, const VisibleText& visible, const PassResult& pass) {
  std::vector<Edit> edits = replacement_edits(unit, visible, pass);
  std::vector<Edit> deletions;
  for (const Range& target : pass.fact_targets) {
    if (target.size() == 0) continue;
    const std::size_t last = visible.chunk_index(target.end - 1);
    for (std::size_t index = visible.chunk_index(target.begin) + 1; index < last; ++index) {
      const Chunk& chunk = visible.chunks()[index];
      if (chunk.kind != Chunk::Kind::comment || overlaps(edits, chunk.raw)) continue;
      deletions.push_back({chunk.raw, {}, true});
      visible.copy(deletions.back().text, {chunk.offset, visible.chunk_end(index)});
    }
  }
  const auto middle =
      edits.insert(edits.end(), std::move_iterator(deletions.begin()), std::move_iterator(deletions.end()));
  std::ranges::inplace_merge(edits, middle, {}, [](const Edit& edit) { return edit.range.begin; });
  return edits;
}

}  // namespace gpupp
