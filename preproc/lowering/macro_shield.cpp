#include "preproc/lowering/macro_shield.h"

#include "preproc/engine/output/suspension.h"
#include "preproc/engine/source/lexer.h"

namespace gpupp::lowering {
namespace {

bool would_expand(const MappedText& text, const MacroTable& macros, const Token& name, Lexer rest) {
  const MappedText::Piece& piece = text.pieces()[text.piece_index(name.begin)];
  if (piece.is_verbatim || name.in_directive) return false;
  const Macro* macro =
      piece.origin != no_location ? macros.find(name.text, piece.origin) : macros.find(name.text);
  return macro != nullptr && (!macro->parameters || rest.next().is("("));
}

}  // namespace

MappedText shield_from_macros(const MappedText& text, const MacroTable& macros) {
  MappedText shielded;
  std::size_t copied = 0;
  bool is_ours = false;  // Whether the latest name is one of gpupp's, or a member of one.
  bool selects = false;  // Whether `.` or `::` has just followed it.
  Lexer lexer(text.text());
  for (Token token = lexer.next(); token.kind != TokenKind::end; token = lexer.next()) {
    const bool is_member = selects && token.kind == TokenKind::name;
    selects = is_ours && (token.is(".") || token.is("::"));
    is_ours = is_member || token.is("gpupp") || token.text.starts_with("gpupp_");
    if (!is_member || !would_expand(text, macros, token, lexer)) continue;
    const std::string name(token.text);
    shielded.append(text, {copied, token.begin});
    const Suspension suspension({name});
    shielded.append_generated('\n' + suspension.before + name + '\n' + suspension.after, no_location);
    copied = token.end();
  }
  shielded.append(text, {copied, text.size()});
  return shielded;
}

}  // namespace gpupp::lowering
