#include "preproc/engine/scanner/analysis.h"

#include <algorithm>
#include <set>

namespace gpupp::scanner {
namespace {

using Kind = Node::Kind;
using Word = std::vector<CharacterSet>;

std::size_t multiply_lengths(std::size_t a, std::size_t b) {
  if (a == 0 || b == 0) return 0;
  return a > unbounded / b ? unbounded : a * b;
}

bool contains(const Node& node, Kind kind) {
  return node.kind == kind ||
         std::ranges::any_of(node.children, [&](const Node& child) { return contains(child, kind); });
}

bool calls_stop_fail(const Condition& condition) {
  return condition.kind == Condition::Kind::stop_fail ||
         std::ranges::any_of(condition.children, calls_stop_fail);
}

// Appends the sets that every match starts with, one for each position. True if that is the whole match.
bool append_fixed_start(const Node& node, Word& word) {
  if (node.kind == Kind::character) {
    word.push_back(node.characters);
    return true;
  }
  return (node.kind == Kind::sequence || node.kind == Kind::group) &&
         std::ranges::all_of(node.children,
                             [&](const Node& child) { return append_fixed_start(child, word); });
}

bool exclude_each_other(const Word& a, const Word& b) {
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i)
    if ((a[i] & b[i]).none()) return true;
  return false;
}

bool have_rivals(const std::vector<Node>& alternatives) {
  constexpr std::size_t worth_comparing = 64;
  if (alternatives.size() > worth_comparing) return true;
  std::vector<Word> starts(alternatives.size());
  for (std::size_t i = 0; i < starts.size(); ++i) {
    append_fixed_start(alternatives[i], starts[i]);
    for (std::size_t j = 0; j < i; ++j)
      if (!exclude_each_other(starts[i], starts[j])) return true;
  }
  return false;
}

// `written` holds the variables that earlier calls of the same test are sure to have set.
bool reads_outside_value(const Condition& condition, std::set<std::size_t> written) {
  for (const Operand& operand : condition.operands)
    if (operand.kind == Operand::Kind::variable && !written.contains(operand.variable)) return true;
  for (const Condition& child : condition.children) {
    if (reads_outside_value(child, written)) return true;
    for (const Operand& operand : child.operands)
      if (condition.kind == Condition::Kind::all && operand.kind == Operand::Kind::output)
        written.insert(operand.variable);
  }
  return false;
}

bool bounds_own_text(const Condition& call) {
  if (call.kind == Condition::Kind::statement) return true;
  return (call.kind == Condition::Kind::balanced || call.kind == Condition::Kind::angle_balanced) &&
         call.operands[0].kind == Operand::Kind::own_text && call.operands[1].kind == Operand::Kind::constant;
}

}  // namespace

std::size_t add_lengths(std::size_t a, std::size_t b) { return a > unbounded - b ? unbounded : a + b; }

Length length_of(const Node& node) {
  switch (node.kind) {
    case Kind::character:
      return {1, 1};
    case Kind::backreference:
      return {0, unbounded};
    case Kind::repeat: {
      const Length turn = length_of(node.children.front());
      return {multiply_lengths(turn.min, node.min), multiply_lengths(turn.max, node.max)};
    }
    case Kind::alternatives: {
      Length range{unbounded, 0};
      for (const Node& child : node.children) {
        const Length length = length_of(child);
        range = {std::min(range.min, length.min), std::max(range.max, length.max)};
      }
      return range;
    }
    case Kind::sequence:
    case Kind::group: {
      Length sum;
      for (const Node& child : node.children) {
        const Length length = length_of(child);
        sum = {add_lengths(sum.min, length.min), add_lengths(sum.max, length.max)};
      }
      return sum;
    }
    default:
      return {};
  }
}

CharacterSet first_characters(const Node& node) {
  if (node.kind == Kind::backreference) return ~CharacterSet();
  if (node.kind == Kind::lookaround) return {};
  CharacterSet characters = node.characters;
  for (const Node& child : node.children) {
    characters |= first_characters(child);
    if (node.kind == Kind::sequence && length_of(child).min > 0) break;
  }
  return characters;
}

CharacterSet all_characters(const Node& node) {
  if (node.kind == Kind::backreference) return ~CharacterSet();
  if (node.kind == Kind::lookaround) return {};
  CharacterSet characters = node.characters;
  for (const Node& child : node.children) characters |= all_characters(child);
  return characters;
}

bool is_ambiguous(const Node& node) {
  if (node.kind == Kind::repeat && node.min != node.max) return true;
  if (node.kind == Kind::alternatives && have_rivals(node.children)) return true;
  return std::ranges::any_of(node.children, is_ambiguous);
}

bool sets_fence(const Node& node, const Expression& expression) {
  if (node.kind == Kind::stop) return true;
  if (node.kind == Kind::group) {
    const auto& test = expression.groups[node.group].test;
    if (test && calls_stop_fail(*test)) return true;
  }
  return std::ranges::any_of(node.children, [&](const Node& child) { return sets_fence(child, expression); });
}

bool reads_captures(const Expression& expression) {
  return std::ranges::any_of(expression.groups, [](const Group& group) {
    return group.referenced || (group.test && reads_outside_value(*group.test, {}));
  });
}

const Condition* bounding_call(const Node& group, const Expression& expression) {
  const auto& test = expression.groups[group.group].test;
  if (!test || sets_fence(group, expression) || contains(group, Kind::prune)) return nullptr;
  if (bounds_own_text(*test)) return &*test;
  if (test->kind != Condition::Kind::all) return nullptr;
  const auto call = std::ranges::find_if(test->children, bounds_own_text);
  return call == test->children.end() ? nullptr : &*call;
}

}  // namespace gpupp::scanner
