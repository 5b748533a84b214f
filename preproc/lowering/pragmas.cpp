#include "preproc/lowering/unit.h"

namespace gpupp::lowering {
namespace {

class PragmaReader {
 public:
  explicit PragmaReader(Unit& unit) : unit_(unit), tokens_(unit.tokens) {}

  void run() {
    for (Index at = 1; at < tokens_.end(); ++at) {
      if (!tokens_[at].starts_directive() || tokens_.line_end(at) < at + 3) continue;
      if (lower_case(tokens_[at + 1]) == "pragma" && lower_case(tokens_[at + 2]) == "plan") read(at);
    }
    if (open_ != 0) {
      throw tokens_.error(open_, "this block never ends")
          .note("close it with '#pragma plan " + kind() + " end'");
    }
  }

 private:
  [[nodiscard]] std::string kind() const { return lower_case(tokens_[open_ + 3]); }

  void read(Index hash) {
    const Index end = tokens_.line_end(hash);
    std::vector<std::string> words;
    for (Index at = hash + 3; at < end; ++at) words.push_back(lower_case(tokens_[at]));
    if (!words.empty() && words.back() == ";") words.pop_back();
    const std::string pragma = joined(words, " ");
    const bool begins = pragma == "common begin" || pragma == "gpu begin";
    const bool is_active = tokens_[hash].is_active;
    const bool ends = pragma == "common end" || pragma == "gpu end";
    std::string line;
    if (begins && !is_active) {
      line = wrong_branch_error(tokens_, hash);
    } else if (unit_.options.for_reader && (begins || ends)) {
      line = begins ? "#define __GPU__ 1" : "#undef __GPU__";
    }
    unit_.edits.replace(hash, end - 1, line);
    if (!is_active) return;
    if (begins) {
      begin_block(hash);
    } else if (ends) {
      end_block(hash);
    } else if (pragma == "vectorized" || pragma == "typized") {
      unit_.is_vectorized = true;
    } else if (pragma != "clustered") {
      throw tokens_.error(hash, "unknown pragma 'plan " + pragma + "'")
          .note("expected 'common begin', 'common end', 'gpu begin', 'gpu end' or 'vectorized'");
    }
  }

  void begin_block(Index hash) {
    if (open_ != 0) {
      throw tokens_.error(hash, "blocks cannot nest")
          .note(tokens_.location(open_), "the open block begins here");
    }
    open_ = hash;
  }

  void end_block(Index hash) {
    if (open_ == 0 || lower_case(tokens_[hash + 3]) != kind()) {
      throw tokens_.error(hash,
                          "there is no '#pragma plan " + tokens_[hash + 3].spelling() + " begin' to end");
    }
    const Block block{open_, tokens_.line_end(open_), hash, kind() == "common"};
    const bool stays = block.is_common || unit_.options.for_reader;
    if (!stays && block.first < block.end) unit_.edits.replace(block.first, block.end - 1, "");
    unit_.blocks.push_back(block);
    open_ = 0;
  }

  Unit& unit_;
  const Tokens& tokens_;
  Index open_ = 0;
};

}  // namespace

void read_pragmas(Unit& unit) { PragmaReader(unit).run(); }

std::string wrong_branch_error(const Tokens& tokens, Index at) {
  Index branch = tokens[at].branch;
  while (branch != 0 && !tokens[branch].is_active) branch = tokens[branch].branch;
  // The conditions of the earlier branches count too.
  std::vector<std::string> macros;
  for (Index hash = branch; hash != 0; --hash) {
    if (!tokens[hash].starts_directive() || (hash != branch && tokens[hash].partner != branch)) continue;
    for (Index word = tokens.next(hash + 1); word != 0; word = tokens.next(word)) {
      if (tokens[word].is_name() && !tokens[word].is("defined")) macros.push_back(tokens[word].spelling());
    }
    if (tokens[hash + 1].is_any({"if", "ifdef", "ifndef"})) break;
    branch = hash;
  }
  return "#error " + string_literal("gpupp skipped this branch; give it the compiler's setting of " +
                                    joined(macros) + " with -D or -U");
}

}  // namespace gpupp::lowering
