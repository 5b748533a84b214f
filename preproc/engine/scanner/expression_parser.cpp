// The pattern dialect, by recursive descent. Options are applied here: a letter under (?i) becomes a set of
// two.
#include <charconv>
#include <map>

#include "preproc/engine/scanner/encoding.h"
#include "preproc/engine/scanner/parser.h"

namespace gpupp::scanner {
namespace {

using Kind = Node::Kind;

constexpr std::size_t max_count = 65535;

struct Options {
  bool caseless = false;
  bool extended = false;
  bool in_lookaround = false;
};

Node make_node(Kind kind) {
  Node node;
  node.kind = kind;
  return node;
}

Node wrap(Kind kind, Node child) {
  Node node = make_node(kind);
  node.children.push_back(std::move(child));
  return node;
}

Node assertion(const char* spelling) {
  Node node = make_node(Kind::assertion);
  node.spelling = spelling;
  return node;
}

Node character(const CharacterSet& characters) {
  Node node = make_node(Kind::character);
  node.characters = characters;
  return node;
}

CharacterSet single(char c) { return CharacterSet().set(static_cast<unsigned char>(c)); }

CharacterSet all_that(bool (*holds)(char)) {
  CharacterSet characters;
  for (std::size_t c = 0; c < characters.size(); ++c) characters[c] = holds(static_cast<char>(c));
  return characters;
}

CharacterSet with_case(CharacterSet characters, const Options& options) {
  if (!options.caseless) return characters;
  for (std::size_t lower = 'a', upper = 'A'; lower <= 'z'; ++lower, ++upper)
    if (characters[lower] || characters[upper]) characters.set(lower).set(upper);
  return characters;
}

std::optional<CharacterSet> accept_class_escape(Cursor& in) {
  if (in.accept("\\w")) return all_that(is_word_character);
  if (in.accept("\\W")) return ~all_that(is_word_character);
  if (in.accept("\\d")) return all_that(is_digit);
  if (in.accept("\\D")) return ~all_that(is_digit);
  if (in.accept("\\s")) return all_that(is_space);
  if (in.accept("\\S")) return ~all_that(is_space);
  return std::nullopt;
}

unsigned char take_literal(Cursor& in) {
  if (!in.accept("\\")) return in.take();
  if (in.at_end()) in.fail("expected a character after the backslash");
  if (!in.accept("x")) return in.take();
  const std::string_view digits = in.rest().substr(0, 2);
  unsigned char code = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), code, 16).ptr - digits.data() != 2)
    in.fail("expected two hexadecimal digits after '\\x'");
  in.skip(2);
  return code;
}

CharacterSet parse_class(Cursor& in, const Options& options) {
  const std::size_t start = in.offset();
  in.skip(1);
  const bool negated = in.accept("^");
  CharacterSet characters;
  do {
    if (in.at_end()) throw PatternError(start, "this '[' is never closed");
    if (const auto escape = accept_class_escape(in)) {
      characters |= *escape;
      continue;
    }
    const std::size_t range_offset = in.offset();
    const std::size_t low = take_literal(in);
    std::size_t high = low;
    if (in.peek() == '-' && in.peek(1) != ']' && in.rest().size() > 1) {
      in.skip(1);
      if (const auto escape = accept_class_escape(in))
        characters |= *escape | single('-');
      else
        high = take_literal(in);
    }
    if (high < low) throw PatternError(range_offset, "this range of characters runs backwards");
    for (std::size_t c = low; c <= high; ++c) characters.set(c);
  } while (!in.accept("]"));
  characters = with_case(characters, options);
  return negated ? ~characters : characters;
}

// Any other brace is an ordinary character.
bool at_counted_quantifier(const Cursor& in) {
  if (in.peek() != '{' || !is_digit(in.peek(1))) return false;
  std::size_t ahead = 1;
  while (is_digit(in.peek(ahead))) ++ahead;
  if (in.peek(ahead) == ',') ++ahead;
  while (is_digit(in.peek(ahead))) ++ahead;
  return in.peek(ahead) == '}';
}

bool at_quantifier(const Cursor& in) {
  return in.peek() == '*' || in.peek() == '+' || in.peek() == '?' || at_counted_quantifier(in);
}

std::size_t take_count(Cursor& in) {
  const std::size_t start = in.offset();
  std::size_t count = 0;
  while (is_digit(in.peek())) {
    count = count * 10 + (in.take() - '0');
    if (count > max_count)
      throw PatternError(start, "a count is at most " + std::to_string(max_count) + "; {n,} has no limit");
  }
  return count;
}

Node parse_quantifier(Cursor& in, Node item) {
  const std::size_t start = in.offset();
  Node repeat = wrap(Kind::repeat, std::move(item));
  const char quantifier = in.take();
  if (quantifier == '{') {
    repeat.min = repeat.max = take_count(in);
    if (in.accept(",")) repeat.max = in.peek() == '}' ? unbounded : take_count(in);
    in.skip(1);
    if (repeat.max < repeat.min) throw PatternError(start, "these counts are in the wrong order");
  } else {
    repeat.min = quantifier == '+' ? 1 : 0;
    repeat.max = quantifier == '?' ? 1 : unbounded;
  }
  repeat.lazy = in.accept("?");
  return repeat;
}

void skip_comments(Cursor& in, const Options& options) {
  for (;;) {
    if (options.extended) in.skip_blanks();
    if (options.extended && in.accept("#")) {
      in.skip_piece();
    } else if (in.rest().starts_with("(?#")) {
      const std::size_t end = in.rest().find(')');
      if (end == std::string_view::npos) in.fail("this comment is never closed");
      in.skip(end + 1);
    } else {
      return;
    }
  }
}

bool accept_options(Cursor& in, Options& options) {
  if (!in.rest().starts_with("(?") || !(is_letter(in.peek(2)) || in.peek(2) == '-')) return false;
  in.skip(2);
  for (bool on = true; !in.accept(")");) {
    if (in.accept("-"))
      on = false;
    else if (in.accept("i"))
      options.caseless = on;
    else if (in.accept("x"))
      options.extended = on;
    else if (!on || !in.accept("s"))
      in.fail("expected ')', or one of the options i and x");
  }
  return true;
}

Node parse_verb(Cursor& in, const Options& options) {
  if (in.accept("(*FAIL)")) return assertion("(*FAIL)");
  if (options.in_lookaround) in.fail("the only verb that a lookaround can hold is (*FAIL)");
  if (in.accept("(*PRUNE)")) return make_node(Kind::prune);
  if (in.accept("(*STOP)")) return make_node(Kind::stop);
  in.fail("expected (*PRUNE), (*FAIL) or (*STOP)");
}

bool at_suffix(const Cursor& in) {
  for (const char* suffix : {"->{", "?=>{", "==>{", "!=>{", "+=>{", "-=>{", "*=>{"})
    if (in.rest().starts_with(suffix)) return true;
  return false;
}

Condition parse_comparison(Cursor& in, bool equal) {
  Condition comparison;
  comparison.kind = Condition::Kind::equal;
  comparison.operands.resize(2);
  comparison.operands[0].kind = Operand::Kind::own_text;
  comparison.operands[1].kind = Operand::Kind::variable;
  comparison.operands[1].offset = in.offset();
  comparison.operands[1].text = in.take_name("the name of a group to compare with");
  if (equal) return comparison;
  Condition negation;
  negation.kind = Condition::Kind::negation;
  negation.children.push_back(std::move(comparison));
  return negation;
}

void parse_suffix(Cursor& in, Group& group) {
  const std::size_t start = in.offset();
  if (in.accept("->{")) {
    group.name = in.take_name("a name for the capture");
    if (in.accept_token("{")) fail_unsupported(start, "the capture with attributes '->{NAME{...}}'");
  } else if (in.accept("?=>{")) {
    group.test = parse_condition(in);
  } else if (in.accept("==>{")) {
    group.test = parse_comparison(in, true);
  } else if (in.accept("!=>{")) {
    group.test = parse_comparison(in, false);
  } else {
    fail_unsupported(start, "the learning suffix '" + std::string(in.rest().substr(0, 4)) + "...}'");
  }
  in.expect_token("}", "to end the group's suffix");
  if (at_suffix(in)) in.fail("a group takes one suffix; put it inside another group for the second");
}

void collect_variables(Condition& condition, std::vector<Operand*>& operands) {
  for (Condition& child : condition.children) collect_variables(child, operands);
  for (Operand& operand : condition.operands)
    if (operand.kind == Operand::Kind::variable || operand.kind == Operand::Kind::output)
      operands.push_back(&operand);
}

void resolve_variables(Expression& expression) {
  std::map<std::string, std::size_t> variables;
  std::vector<Operand*> operands;
  for (Group& group : expression.groups) {
    if (group.test) collect_variables(*group.test, operands);
    if (!group.name.empty() && variables.emplace(group.name, variables.size()).second)
      group.variable = variables.size() - 1;
  }
  for (const Operand* operand : operands)
    if (operand->kind == Operand::Kind::output) variables.emplace(operand->text, variables.size());
  for (Operand* operand : operands) {
    const auto found = variables.find(operand->text);
    if (found == variables.end())
      throw PatternError(operand->offset,
                         "no group is named " + operand->text + "; put a constant in apostrophes");
    operand->variable = found->second;
  }
  expression.variables = variables.size();
}

class Parser {
 public:
  Expression parse(std::array<Cursor, 3>& parts) {
    for (Cursor& in : parts) {
      expression_.root.children.push_back(parse_group_content(in, {}));
      if (!in.at_end()) in.fail("this ')' closes no group; write '\\)' to match it");
    }
    for (const auto& [group, offset] : references_) {
      if (group >= expression_.groups.size()) throw PatternError(offset, "the pattern has no such group");
      expression_.groups[group].referenced = true;
    }
    resolve_variables(expression_);
    return std::move(expression_);
  }

 private:
  Node parse_group_content(Cursor& in, const Options& options) {
    const std::size_t index = expression_.groups.size();
    expression_.groups.emplace_back();
    Node group = wrap(Kind::group, parse_alternatives(in, options));
    group.group = index;
    return group;
  }

  Node parse_bracket(Cursor& in, Options options) {
    const Cursor::Nesting nesting(in);
    const std::size_t start = in.offset();
    const auto close = [&](Node node) {
      if (!in.accept(")")) throw PatternError(start, "this '(' is never closed");
      return node;
    };
    if (in.accept("(?:")) return close(parse_alternatives(in, options));
    for (const char* opening : {"(?=", "(?!", "(?<=", "(?<!"}) {
      if (!in.accept(opening)) continue;
      options.in_lookaround = true;
      Node lookaround = wrap(Kind::lookaround, parse_alternatives(in, options));
      lookaround.spelling = opening;
      return close(std::move(lookaround));
    }
    in.skip(1);
    if (in.peek() == '?') in.fail("unknown kind of group");
    Node group = close(parse_group_content(in, options));
    if (options.extended) in.skip_blanks();
    if (!at_suffix(in)) return group;
    if (options.in_lookaround) in.fail("a group inside a lookaround takes no suffix");
    parse_suffix(in, expression_.groups[group.group]);
    return group;
  }

  Node parse_backreference(Cursor& in, const Options& options) {
    Node reference = make_node(Kind::backreference);
    reference.group = in.peek(1) - '1';
    reference.caseless = options.caseless;
    references_.emplace(reference.group, in.offset());
    in.skip(2);
    return reference;
  }

  Node parse_atom(Cursor& in, const Options& options) {
    if (at_quantifier(in))
      in.fail(std::string("there is nothing for '") + in.peek() + "' to repeat; write '\\" + in.peek() +
              "' to match it");
    if (in.rest().starts_with("(*")) return parse_verb(in, options);
    if (in.peek() == '(') return parse_bracket(in, options);
    if (in.peek() == '[') return character(parse_class(in, options));
    if (in.accept(".")) return character(~CharacterSet());
    if (in.accept("^") || in.accept("\\A")) return assertion("\\A");
    if (in.accept("$") || in.accept("\\Z")) return assertion("\\z");
    if (in.accept("\\b")) return assertion("\\b");
    if (in.accept("\\B")) return assertion("\\B");
    if (in.peek() == '\\' && in.peek(1) >= '1' && in.peek(1) <= '9') return parse_backreference(in, options);
    if (const auto escape = accept_class_escape(in)) return character(*escape);
    return character(with_case(CharacterSet().set(take_literal(in)), options));
  }

  Node parse_sequence(Cursor& in, Options& options) {
    Node sequence = make_node(Kind::sequence);
    for (;;) {
      skip_comments(in, options);
      if (in.at_end() || in.peek() == '|' || in.peek() == ')') return sequence;
      if (accept_options(in, options)) continue;
      Node item = parse_atom(in, options);
      skip_comments(in, options);
      sequence.children.push_back(at_quantifier(in) ? parse_quantifier(in, std::move(item))
                                                    : std::move(item));
    }
  }

  Node parse_alternatives(Cursor& in, Options options) {
    Node alternatives = make_node(Kind::alternatives);
    do alternatives.children.push_back(parse_sequence(in, options));
    while (in.accept("|"));
    if (alternatives.children.size() == 1) return std::move(alternatives.children.front());
    return alternatives;
  }

  Expression expression_;
  std::map<std::size_t, std::size_t> references_;  // A group, and where it is first referred to.
};

}  // namespace

Expression parse_expression(std::array<Cursor, 3>& parts) { return Parser().parse(parts); }

}  // namespace gpupp::scanner
