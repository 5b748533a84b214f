// A parsed #def_pattern.
#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace gpupp::scanner {

using CharacterSet = std::bitset<256>;

inline constexpr std::size_t unbounded = SIZE_MAX;
inline constexpr std::size_t none = SIZE_MAX;

struct Operand {
  enum class Kind : std::uint8_t { own_text, constant, variable, output, ignored };

  Kind kind = Kind::ignored;
  std::string text;  // The constant, encoded, or the variable's name.
  std::size_t variable = none;
  std::size_t offset = 0;
};

// What stands between the braces of `?=>{...}`.
struct Condition {
  enum class Kind : std::uint8_t {
    all,
    any,
    negation,
    balanced,
    angle_balanced,
    get_balance,
    code,
    statement,
    stop_fail,
    equal,
    set,
    succeed,
    fail,
  };

  Kind kind = Kind::succeed;
  std::vector<Condition> children;
  std::vector<Operand> operands;
};

struct Group {
  std::string name;             // Of `->{NAME}`.
  std::size_t variable = none;  // Only the first group of a name gives the name its value.
  std::optional<Condition> test;
  bool referenced = false;  // By `\1` to `\9`.
};

struct Node {
  enum class Kind : std::uint8_t {
    character,
    sequence,
    alternatives,
    group,
    repeat,
    assertion,
    lookaround,
    backreference,
    prune,
    stop,
  };

  Kind kind = Kind::sequence;
  std::vector<Node> children;  // A group, a repeat and a lookaround have one.
  CharacterSet characters;
  std::string spelling;      // PCRE2's, of an assertion or of a lookaround's opening.
  std::size_t group = none;  // Index in Expression::groups, of a group or a backreference.
  std::size_t min = 0;
  std::size_t max = 0;
  bool lazy = false;
  bool caseless = false;  // Of a backreference.
};

struct Expression {
  Node root;                  // A sequence of three groups: left context, target, right context.
  std::vector<Group> groups;  // In the order of their opening brackets.
  std::size_t variables = 0;

  const Node& left_context() const { return root.children[0]; }
  const Node& target() const { return root.children[1]; }
};

struct PathStep {
  std::string name;
  bool any_depth = false;
};

struct Argument {
  enum class Kind : std::uint8_t { atom, list, gid, random_id, target_extent, values, extents };

  Kind kind = Kind::atom;
  std::string text;
  std::vector<Argument> items;
  std::vector<PathStep> path;  // Below the root.
};

struct Definition {
  std::string name;
  std::string callee;
  bool asserts_fact = false;
  std::vector<Argument> arguments;
  Expression expression;
  std::size_t body_offset = 0;
};

}  // namespace gpupp::scanner
