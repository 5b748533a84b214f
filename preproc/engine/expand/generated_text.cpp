#include "preproc/engine/expand/generated_text.h"

#include <algorithm>
#include <climits>

#include "preproc/engine/preprocess/directive.h"
#include "preproc/engine/source/lexer.h"

namespace gpupp {
namespace {

class LineMarkerReader {
 public:
  LineMarkerReader(const MappedText& written, SourceManager& sources)
      : written_(written), text_(written.text()), sources_(sources) {}

  MappedText run() {
    Lexer lexer(text_);
    for (Token token = lexer.next(); token.kind != TokenKind::end; token = lexer.next()) {
      if (!token.starts_directive()) continue;
      const std::size_t end = lexer.skip_line();
      const MappedText::Piece& piece = written_.pieces()[written_.piece_index(token.begin)];
      LineMarker marker;
      if (piece.is_verbatim || !read_line_marker({text_.substr(token.begin, end - token.begin), 0}, marker))
        continue;
      copy_to(token.begin);
      if (marker.file.empty()) marker.file = marked_ == piece.origin ? marker_.file : file_of(piece.origin);
      marker_ = marker;
      marked_ = piece.origin;
      done_ = end;
    }
    copy_to(text_.size());
    return std::move(result_);
  }

 private:
  [[nodiscard]] std::string file_of(Location origin) const {
    return sources_.is_valid(origin) ? std::string(sources_.position(origin).file) : std::string();
  }

  /// A marker holds until write_origin/1 or write_source/1 sets another origin.
  void copy_to(std::size_t end) {
    while (done_ < end) {
      const std::size_t index = written_.piece_index(done_);
      const MappedText::Piece& piece = written_.pieces()[index];
      std::size_t stop =
          index + 1 < written_.pieces().size() ? std::min(end, written_.pieces()[index + 1].offset) : end;
      if (piece.is_verbatim || piece.origin != marked_) marked_.reset();
      if (marked_) {
        stop = std::min(stop - 1, text_.find('\n', done_)) + 1;
        result_.append_generated(text_.substr(done_, stop - done_),
                                 sources_.line_start(marker_.file, marker_.line));
        if (text_[stop - 1] == '\n' && marker_.line < INT_MAX) ++marker_.line;
      } else {
        result_.append(written_, {done_, stop});
      }
      done_ = stop;
    }
  }

  const MappedText& written_;
  std::string_view text_;
  SourceManager& sources_;
  MappedText result_;
  std::size_t done_ = 0;
  std::optional<Location> marked_;  ///< The origin that marker_ replaces.
  LineMarker marker_;
};

}  // namespace

MappedText map_pieces(const std::vector<prolog::Piece>& pieces, SourceManager& sources) {
  MappedText written;
  for (const prolog::Piece& piece : pieces) {
    if (piece.kind == prolog::Piece::Kind::verbatim) {
      written.append_source(piece.text, piece.origin);
    } else {
      written.append_generated(piece.text, piece.origin);
    }
  }
  if (written.text().find('#') == std::string::npos) return written;
  return LineMarkerReader(written, sources).run();
}

void append_result(MappedText& target, const MappedText& result) {
  Lexer lexer(result.text());
  if (Lexer(lexer).next().starts_directive()) target.append_generated("\n", result.location_at(0));
  target.append(result);
  bool needs_line_end = false;
  for (Token token = lexer.next_with_comments(); token.kind != TokenKind::end;
       token = lexer.next_with_comments()) {
    needs_line_end = token.in_directive || token.text.starts_with("//");
  }
  if (needs_line_end) target.end_line();
}

}  // namespace gpupp
