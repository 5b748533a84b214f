#include "preproc/engine/expand/visible_text.h"

#include <algorithm>

#include "preproc/engine/source/diagnostics.h"
#include "preproc/engine/source/lexer.h"
#include "preproc/engine/source/limits.h"

namespace gpupp {
namespace {

using Kind = Segment::Kind;

bool is_visible(const Segment& segment) {
  return segment.kind == Kind::text || segment.kind == Kind::directive || segment.kind == Kind::branch ||
         segment.kind == Kind::endif;
}

/// The offset from which macros are replaced in the segment that `lexer` is about to read.
std::size_t start_of_replacement(const Segment& segment, Lexer lexer) {
  if (segment.kind == Kind::text) return segment.range.begin;
  lexer.next();
  const Token name = lexer.next();
  if (name.is("pragma")) return name.end();
  if (!name.is("define")) return segment.range.end;
  const Token macro = lexer.next();
  const Token next = lexer.next();
  return next.is("(") && next.begin == macro.end() ? segment.range.end : macro.end();
}

bool is_raw_string(const Token& token) {
  return token.kind == TokenKind::string && token.text.substr(0, token.text.find('"')).ends_with('R');
}

}  // namespace

VisibleText::VisibleText(const Unit& unit, Part part) : unit_(unit) {
  for (Index index = unit.first_segment; index < unit.segments.size(); ++index) {
    const Segment& segment = unit.segments[index];
    if (segment.is_hidden == (part == Part::hidden) && is_visible(segment)) add_segment(segment);
  }
  if (!text_.empty() && text_.back() != '\n') {
    const std::size_t end = chunks_.back().raw.end;
    add_chunk({end, end}, Chunk::Kind::comment, "\n");
  }
}

void VisibleText::add_segment(const Segment& segment) {
  Lexer lexer(std::string_view(unit_.text.text()).substr(0, segment.range.end), segment.range.begin);
  const std::size_t replace_from = start_of_replacement(segment, lexer);
  const MappedText::Piece& piece = unit_.text.pieces()[unit_.text.piece_index(segment.range.begin)];
  std::size_t done = segment.range.begin;
  for (Token token = lexer.next_with_comments(); token.kind != TokenKind::end;
       token = lexer.next_with_comments()) {
    const Range raw{token.begin, token.end()};
    const Location location = piece.location_at(token.begin);
    const bool may_be_macro = token.kind == TokenKind::name && token.begin >= replace_from;
    const Macro* macro = may_be_macro ? unit_.macros.find(token.spelling(), location) : nullptr;
    const bool is_macro = macro != nullptr && !macro->parameters && !macro->is_fallback;
    if (!is_macro && token.kind != TokenKind::comment && !is_raw_string(token)) continue;

    add_literal({done, raw.begin}, false);
    done = raw.end;
    if (token.kind == TokenKind::comment) {
      const auto lines = token.in_directive ? 0 : std::ranges::count(token.text, '\n');
      add_chunk(raw, Chunk::Kind::comment, std::string(lines, '\n'));
    } else if (!is_macro) {
      add_literal(raw, true);
    } else if (macro->value) {
      add_chunk(raw, Chunk::Kind::macro, *macro->value);
    } else if (token.in_directive) {
      add_literal(raw, false);  // A macro that is never used may be as large as it likes.
    } else {
      throw Error(location, "macro '" + token.spelling() + "' expands past the limit of " +
                                format_mebibytes(limits::macro_bytes));
    }
  }
  add_literal({done, segment.range.end}, false);
}

void VisibleText::add_literal(Range raw, bool keeps_splices) {
  const std::string_view text = std::string_view(unit_.text.text()).substr(0, raw.end);
  std::size_t done = raw.begin;
  for (std::size_t at = raw.begin; at < raw.end; ++at) {
    if (text[at] != '\r' && text[at] != '\\') continue;
    const std::size_t skipped = text.substr(at, 2) == "\r\n" ? 1 : keeps_splices ? 0 : splice_size(text, at);
    if (skipped == 0) continue;
    add_chunk({done, at}, Chunk::Kind::literal, text.substr(done, at - done));
    done = at + skipped;
    at = done - 1;
  }
  add_chunk({done, raw.end}, Chunk::Kind::literal, text.substr(done));
}

void VisibleText::add_chunk(Range raw, Chunk::Kind kind, std::string_view text) {
  if (kind == Chunk::Kind::literal && text.empty()) return;
  if (text_.size() + text.size() > limits::input_bytes) {
    throw Error(unit_.text.location_at(raw.begin),
                "with its macros expanded, the input is larger than the limit of " +
                    format_mebibytes(limits::input_bytes));
  }
  if (kind == Chunk::Kind::literal && !chunks_.empty() && chunks_.back().kind == kind &&
      chunks_.back().raw.end == raw.begin) {
    chunks_.back().raw.end = raw.end;
  } else {
    chunks_.push_back({text_.size(), raw, kind});
  }
  text_ += text;
}

std::size_t VisibleText::chunk_index(std::size_t offset) const {
  return std::ranges::upper_bound(chunks_, offset, {}, &Chunk::offset) - chunks_.begin() - 1;
}

Range VisibleText::raw_range(Range range) const {
  if (range.begin >= text_.size()) return {unit_.text.size(), unit_.text.size()};
  const Chunk& first = chunks_[chunk_index(range.begin)];
  const std::size_t begin =
      first.raw.begin + (first.kind == Chunk::Kind::literal ? range.begin - first.offset : 0);
  if (range.size() == 0) return {begin, begin};
  const Chunk& last = chunks_[chunk_index(range.end - 1)];
  return {begin,
          last.kind == Chunk::Kind::literal ? last.raw.begin + (range.end - last.offset) : last.raw.end};
}

std::size_t VisibleText::offset_of_raw(std::size_t raw) const {
  const auto chunk =
      std::ranges::partition_point(chunks_, [&](const Chunk& each) { return each.raw.end <= raw; });
  if (chunk == chunks_.end()) return text_.size();
  return chunk->offset +
         (chunk->kind == Chunk::Kind::literal && raw > chunk->raw.begin ? raw - chunk->raw.begin : 0);
}

void VisibleText::copy(MappedText& target, Range range) const {
  while (range.begin < range.end) {
    const std::size_t index = chunk_index(range.begin);
    const Range part{range.begin, std::min(range.end, chunk_end(index))};
    if (chunks_[index].kind == Chunk::Kind::literal) {
      target.append(unit_.text, raw_range(part));
    } else {
      target.append_generated(text().substr(part.begin, part.size()), location_at(part.begin));
    }
    range.begin = part.end;
  }
}

}  // namespace gpupp
