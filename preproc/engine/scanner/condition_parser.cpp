// Predicate calls: `!` binds tightest, then `,`, then `;`.
#include <algorithm>

#include "preproc/engine/scanner/parser.h"

namespace gpupp::scanner {
namespace {

struct Signature {
  std::string_view name;
  Condition::Kind kind;
  std::string_view modes;  // One letter for each argument: input, output, or the group's own text.
  std::string_view usage;
};

constexpr std::array<Signature, 10> signatures = {{
    {"Predicates.BAL", Condition::Kind::balanced, "ii", "($,')')"},
    {"Predicates.TBAL", Condition::Kind::angle_balanced, "ii", "($,'>')"},
    {"Predicates.getBAL", Condition::Kind::get_balance, "iio", "($,'}',$M)"},
    {"Predicates.CODE", Condition::Kind::code, "$", "($)"},
    {"Predicates.STATEMENT", Condition::Kind::statement, "$", "($)"},
    {"stop_fail", Condition::Kind::stop_fail, "i", "(M)"},
    {"eq", Condition::Kind::equal, "ii", "($,'text')"},
    {"set", Condition::Kind::set, "oi", "($NAME,'text')"},
    {"true", Condition::Kind::succeed, "", ""},
    {"fail", Condition::Kind::fail, "", ""},
}};

bool fits(char mode, const Operand& operand) {
  if (mode == '$') return operand.kind == Operand::Kind::own_text;
  return operand.kind == Operand::Kind::ignored || (mode == 'o') == (operand.kind == Operand::Kind::output);
}

Operand parse_operand(Cursor& in) {
  in.skip_blanks();
  Operand operand;
  operand.offset = in.offset();
  if (in.peek() == '\'') {
    operand.kind = Operand::Kind::constant;
    operand.text = in.take_quoted();
  } else if (in.accept("$")) {
    in.skip_blanks();
    const bool alone = in.peek() == ',' || in.peek() == ')';
    operand.kind = alone ? Operand::Kind::own_text : Operand::Kind::output;
    if (!alone) operand.text = in.take_name("a name, ',' or ')' after '$'");
  } else if (std::string name = in.take_name("an argument: $, NAME, $NAME, 'text' or _"); name != "_") {
    operand.kind = Operand::Kind::variable;
    operand.text = std::move(name);
  }
  return operand;
}

Condition parse_call(Cursor& in) {
  in.skip_blanks();
  const std::size_t start = in.offset();
  std::string name = in.take_name("a predicate");
  while (in.accept(".")) name += '.' + in.take_name("a predicate after '.'");
  const auto* signature = std::ranges::find(signatures, name, &Signature::name);
  if (signature == signatures.end())
    fail_unsupported(start, "the predicate '" + name + "'",
                     "there are Predicates.BAL, Predicates.TBAL, Predicates.getBAL, Predicates.CODE, "
                     "Predicates.STATEMENT, stop_fail, eq, set, true and fail");
  Condition call;
  call.kind = signature->kind;
  if (in.accept_token("(") && !in.accept_token(")")) {
    do call.operands.push_back(parse_operand(in));
    while (in.accept_token(","));
    in.expect_token(")", "or ',' after an argument of " + name);
  }
  if (!std::ranges::equal(signature->modes, call.operands, fits))
    throw PatternError(start, "wrong arguments; call it as in " + name + std::string(signature->usage));
  return call;
}

Condition parse_factor(Cursor& in) {
  const Cursor::Nesting nesting(in);
  if (in.accept_token("!")) {
    Condition negation;
    negation.kind = Condition::Kind::negation;
    negation.children.push_back(parse_factor(in));
    return negation;
  }
  if (!in.accept_token("(")) return parse_call(in);
  Condition inner = parse_condition(in);
  in.expect_token(")", "after the predicates");
  return inner;
}

Condition parse_chain(Cursor& in, Condition::Kind kind, std::string_view separator,
                      Condition (*parse_item)(Cursor&)) {
  Condition chain;
  chain.kind = kind;
  do chain.children.push_back(parse_item(in));
  while (in.accept_token(separator));
  if (chain.children.size() == 1) return std::move(chain.children.front());
  return chain;
}

Condition parse_conjunction(Cursor& in) { return parse_chain(in, Condition::Kind::all, ",", parse_factor); }

}  // namespace

Condition parse_condition(Cursor& in) {
  return parse_chain(in, Condition::Kind::any, ";", parse_conjunction);
}

}  // namespace gpupp::scanner
