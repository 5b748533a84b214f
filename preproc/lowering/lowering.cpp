#include "preproc/lowering/lowering.h"

#include <algorithm>

#include "preproc/engine/output/suspension.h"
#include "preproc/lowering/device_text.h"
#include "preproc/lowering/macro_shield.h"
#include "preproc/lowering/unit.h"

namespace gpupp::lowering {
namespace {

bool mentions_procedures(std::string_view text) {
  return text.find("reenterable") != std::string_view::npos || text.find("chain") != std::string_view::npos;
}

/// Spares most plain C++ the memory that its tokens would take.
bool may_hold_plan_syntax(std::string_view text) {
  Lexer lexer(text);
  Token before;
  for (Token token = lexer.next(); token.kind != TokenKind::end; token = lexer.next()) {
    if (before.is("reenterable") || (token.in_directive && lower_case(token) == "plan")) return true;
    if (before.is("chain") && (token.kind == TokenKind::name || token.is("["))) return true;
    if (may_be_unsupported(token)) return true;
    before = token;
  }
  return false;
}

void read_declarations(Unit& unit, const Indexes& keywords) {
  const Tokens& tokens = unit.tokens;
  for (const Index keyword : keywords) {
    if (tokens[keyword].is_active) {
      unit.declarations.push_back(parse_declaration(tokens, keyword));
    } else if (tokens[keyword].reaches(Side::host)) {
      unit.edits.insert_before(keyword, '\n' + wrong_branch_error(tokens, keyword) + '\n');
    }
  }
}

/// A compiler splits even a branch that it skips into tokens, and may object to those of the device.
void hide_device_branches(Unit& unit, Index first, Index end) {
  for (Index at = first; at < end; ++at) {
    if (unit.tokens[at].reaches(Side::host)) continue;
    const Index hidden = at;
    while (at + 1 < end && !unit.tokens[at + 1].reaches(Side::host)) ++at;
    unit.edits.replace(hidden, at, "");
  }
}

/// The device has the values that gpupp saw, so the compiler confirms that it chose the same definitions.
void check_block_macros(Unit& unit, const DeviceText& device) {
  for (const auto& [begin, name] : device.replaced_macros()) {
    const Macro* macro = unit.input.macros.find(name, unit.tokens.location(begin));
    if (macro == nullptr || macro->parameters || !is_at_namespace_scope(unit.tokens, begin)) continue;
    std::vector<std::string> value;
    for (const Token& token : tokenize(unit.sources.text(macro->body))) value.push_back(token.spelling());
    if (std::ranges::count(value, "(") != std::ranges::count(value, ")")) continue;
    const std::string message = "gpupp: the device would get another value of " + name +
                                " than the compiler has; pass gpupp the macros that decide it with -D";
    unit.edits.insert_before(begin, "\n#ifdef " + name + "\nstatic_assert(GPUPP_SAME_TOKENS((" + name +
                                        "), (" + joined(value, " ") + ")), " + string_literal(message) +
                                        ");\n#endif\n");
  }
}

/// A file with procedures at file scope gets all of the language; others only the address spaces they use.
void write_prelude(Unit& unit) {
  std::string prelude;
  if (unit.is_vectorized) prelude += "#define __REENT_GPU__ 1\n";
  if (unit.is_vectorized || !unit.procedures.empty()) {
    const Suspension suspension = suspend_everyday_macros(unit.input.macros, unit.input.start);
    prelude += suspension.before + "#include <gpupp/plan.h>\n" + suspension.after;
  } else if (!unit.blocks.empty() || !unit.declarations.empty() || unit.options.for_reader) {
    Names spaces;
    for (Index at = 1; at < unit.tokens.end(); ++at) {
      const Word& word = unit.tokens[at];
      const bool is_space = word.is_any({"__global", "__local", "__constant", "__private"});
      if (is_space && (word.reaches(Side::host) || unit.options.for_reader)) spaces.insert(word.spelling());
    }
    for (const std::string& space : spaces) prelude += "#define " + space + '\n';
  }
  MappedText text;
  text.append_generated(prelude, no_location);
  const std::size_t start = std::max(unit.input.first_line, byte_order_mark_size(unit.input.text.text()));
  unit.edits.replace({start, start}, text);
}

}  // namespace

void replace_head(Unit& unit, const Declaration& declaration, const MappedText& code) {
  const Tokens& tokens = unit.tokens;
  // Conditionals among the parameters stay, so that the compiler can tell if it would have chosen others.
  Code head{tokens.location(declaration.keyword)};
  const Index end = declaration.clauses.device != 0 ? declaration.clauses.device : declaration.head_end;
  for (Index at = declaration.keyword; at < end; ++at) {
    if (tokens[at].starts_directive()) {
      const Index last = tokens.line_end(at) - 1;
      head.text.append_generated("\n", no_location);
      head.text.append(tokens.text(), tokens.range(at, last));
      head.text.end_line();
      at = last;
    } else if (tokens[at].detours > tokens[declaration.keyword].detours && tokens[at - 1].in_directive) {
      head.line(wrong_branch_error(tokens, at));
    }
  }
  head.text.append(code);
  unit.edits.replace(tokens.range(declaration.keyword, declaration.head_end), head.text);
}

std::vector<std::size_t> find_plan_syntax(std::string_view text) {
  if (!mentions_procedures(text) || !may_hold_plan_syntax(text)) return {};
  const SourceManager sources;
  MetaResult input{{}, {}, MacroTable(sources)};
  input.text.append_generated(text, no_location);
  Unit unit{input, sources, {}};
  const Indexes keywords = find_keywords(unit.tokens);
  try {
    read_declarations(unit, keywords);
    collect_procedures(unit);
    if (!unit.procedures.empty()) rewrite_uses(unit);
  } catch (const Error&) {
    // lower() reports it, once the text is final and has its origins.
  }
  std::vector<std::size_t> offsets = unit.edits.offsets();
  for (const Index keyword : keywords) offsets.push_back(unit.tokens[keyword].begin);
  std::ranges::sort(offsets);
  return offsets;
}

Lowered lower(const MetaResult& input, const SourceManager& sources, const Options& options) {
  if (!options.for_reader && !may_hold_plan_syntax(input.text.text())) return {input.text, {}};
  Unit unit{input, sources, options};
  read_pragmas(unit);
  read_declarations(unit, find_keywords(unit.tokens));
  collect_procedures(unit);
  write_prelude(unit);
  refuse_unsupported(unit);
  if (!unit.procedures.empty()) {
    find_launches(unit);
    rewrite_uses(unit);
  }
  DeviceText device(unit);
  for (const Procedure& procedure : unit.procedures) lower_procedure(unit, procedure, device);
  check_block_macros(unit, device);
  for (const Declaration& declaration : unit.declarations) {
    if (declaration.is_in_place) lower_in_place(unit, declaration, device);
    hide_device_branches(unit, declaration.head_end, declaration.body_end);
  }
  if (!options.for_reader) {
    for (const Block& block : unit.blocks) hide_device_branches(unit, block.first, block.end);
  }
  std::ranges::stable_sort(unit.kernels, [&](const Kernel& left, const Kernel& right) {
    return sources.is_before(left.location, right.location);
  });
  MappedText text = unit.edits.apply();
  if (!unit.declarations.empty()) text = shield_from_macros(text, input.macros);
  return {std::move(text), std::move(unit.kernels)};
}

MappedText lower_for_reader(const MetaResult& input, const SourceManager& sources) {
  return lower(input, sources, {.for_reader = true}).text;
}

std::string format_kernels(const std::vector<Kernel>& kernels, const SourceManager& sources) {
  std::string text;
  for (const Kernel& kernel : kernels) {
    const Position position = sources.position(kernel.location);
    if (!text.empty()) text += '\n';
    text += "// " + kernel.name + " at " + string_literal(position.file) + ", line " +
            std::to_string(position.line) + '\n' + kernel.definitions + kernel.source;
  }
  return text;
}

}  // namespace gpupp::lowering
