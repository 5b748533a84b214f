#include "preproc/engine/output/constructs.h"

#include "preproc/engine/source/lexer.h"

namespace gpupp {
namespace {

using Kind = Segment::Kind;

Index segment_of(const Unit& unit, const VisibleText& text, std::size_t offset) {
  return unit.segment_at(text.raw_offset(offset));
}

void add_directives(Reliance& reliance, const Unit& unit, bool has_replacements) {
  for (Index index = 0; index < unit.segments.size(); ++index) {
    const Segment& segment = unit.segments[index];
    const bool is_meta = segment.kind == Kind::meta;
    if (segment.kind == Kind::plan_pragma || (is_meta && (has_replacements || segment.is_hidden))) {
      reliance.add_construct(index);
    } else if (is_meta || (segment.kind == Kind::hint && !segment.is_hidden)) {
      reliance.add_file(segment.file);  // It changed nothing, but the compiler must not see it.
    }
  }
  for (Index file = 0; file < unit.files.size(); ++file) {
    if (unit.files[file].is_in_plan_block) reliance.add_file(file);
  }
}

/// The macros whose values stand in `range`.
void add_macros(Reliance& reliance, const Unit& unit, const VisibleText& visible, Range range) {
  const std::vector<VisibleText::Chunk>& chunks = visible.chunks();
  for (std::size_t index = visible.chunk_index(range.begin);
       index < chunks.size() && chunks[index].offset < range.end; ++index) {
    if (chunks[index].kind != VisibleText::Chunk::Kind::macro) continue;
    const std::size_t name = chunks[index].raw.begin;
    reliance.add_macro(Lexer(unit.text.text(), name).next().spelling(), unit.segment_at(name));
  }
}

void add_replacement(Reliance& reliance, const Unit& unit, const VisibleText& visible,
                     const Replacement& replacement) {
  if (replacement.range.size() == 0) return;  // It is appended to the input itself.
  const Index first = segment_of(unit, visible, replacement.range.begin);
  reliance.add_construct(first);
  reliance.add_construct(segment_of(unit, visible, replacement.range.end - 1));
  if (!replacement.passes_source) add_macros(reliance, unit, visible, replacement.range);
  for (const std::string& name : replacement.macros) reliance.add_macro(name, first);
  for (const Range& constant : replacement.constants) {
    reliance.add_value(segment_of(unit, visible, constant.begin), first);
    add_macros(reliance, unit, visible, constant);
  }
}

}  // namespace

void add_constructs(Reliance& reliance, const Unit& unit, const VisibleText& visible,
                    const Scanners& scanners, const PassResult& pass,
                    const std::function<std::vector<std::size_t>(std::string_view)>& find_later_syntax) {
  add_directives(reliance, unit, !pass.replacements.empty());
  for (const Replacement& replacement : pass.replacements)
    add_replacement(reliance, unit, visible, replacement);

  const auto add_all = [&](const VisibleText& text, const std::vector<std::size_t>& offsets) {
    for (const std::size_t offset : offsets) reliance.add_construct(segment_of(unit, text, offset));
  };
  const VisibleText hidden(unit, VisibleText::Part::hidden);
  add_all(hidden, scanners.find_in_hidden(hidden));
  add_all(hidden, find_calls(hidden.text(), pass.modules));
  if (!find_later_syntax) return;
  add_all(visible, find_later_syntax(visible.text()));
  add_all(hidden, find_later_syntax(hidden.text()));
}

}  // namespace gpupp
