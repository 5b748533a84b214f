// Procedures and blocks as the input declares them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gpupp/launch.h"
#include "preproc/lowering/tokens.h"

namespace gpupp::lowering {

struct Parameter {
  Index at = 0;
  std::string name;         ///< Made up if the declaration has none.
  std::string declaration;  ///< Plain C++, without the default argument.
  std::string type;         ///< The declaration without the name.
  std::string element;      ///< The type without qualifiers, extents and its last `*` or `&`.
  std::string default_argument;
  bool is_pointer = false;  ///< Or an array, which is passed as one.
  bool is_reference = false;
  bool is_volatile = false;
  int rank = 0;  ///< The number of extents of what it points to.

  detail::Role role = detail::Role::value;
  std::vector<std::string> sizes;
  bool has_planned_size = false;
  std::string operation;  ///< Of a reduction or a fold.

  // Only in place.
  std::string device_name;
  std::string label;                  ///< A string literal: the name in messages, if it has one of its own.
  std::optional<unsigned> direction;  ///< detail::Access bits, as are the hints.
  unsigned hints = 0;
  detail::Fold fold = detail::Fold::none;
  std::string partner_name;
  int partner = -1;
  std::string row = "1";
  // Host expressions; empty without their words.
  std::string first;
  std::string is_overwritten;
  std::string is_unsure;
  std::string may_meet;
  std::string may_stray;
  std::string grain;

  [[nodiscard]] bool is_array() const { return role == detail::Role::global || role == detail::Role::local; }
};

/// An item `name = value` of a clause; both are the same if it has no `=`.
struct Pair {
  std::string name;
  std::string value;
  Indexes value_tokens;
};

struct Clauses {
  std::string place;  ///< `"file", line`
  std::vector<std::string> marks;
  std::vector<std::string> failures;
  std::vector<std::string> outputs;
  std::vector<Pair> types;
  std::vector<Pair> constants;
  std::vector<Pair> structs;
  std::optional<unsigned> needs;  ///< detail::Needs bits.
  std::string private_bytes;
  std::string hot_loop;  ///< The members of a detail::HotLoop.
  bool is_in_order = false;
  bool is_independent = false;
  Index device = 0;  ///< The `{` of plan_device.
};

enum class Lifetime { call, program, depth };

struct Declaration {
  Index keyword = 0;
  Index name_token = 0;
  Index head_end = 0;  ///< The body's `{`, or a prototype's `;`.
  Index body_end = 0;  ///< 0 for a prototype.
  std::string name;
  std::string capacity;
  std::string result = "void";
  Lifetime lifetime = Lifetime::call;
  bool is_chain = false;
  bool is_in_place = false;
  std::vector<Parameter> parameters;
  Clauses clauses;

  [[nodiscard]] bool has_result() const { return result != "void"; }
};

struct Block {
  Index begin = 0;  ///< The `#` of the `begin` line.
  Index first = 0;  ///< The first token after the `begin` line.
  Index end = 0;    ///< The `#` of the `end` line.
  bool is_common = true;
};

/// `keyword` is a `reenterable` or `chain` that starts a procedure. Throws Error.
Declaration parse_declaration(const Tokens& tokens, Index keyword);

/// Throws Error.
Parameter parse_parameter(const Tokens& tokens, const Indexes& words, int position, bool is_in_place);

/// True at file scope, in a namespace and in `extern "C" { }`.
bool is_at_namespace_scope(const Tokens& tokens, Index at);

/// True if the input declares `name` as a type or a macro.
bool is_declared(const Tokens& tokens, std::string_view name);

/// Each `reenterable` and `chain` that cannot be plain C++, in inactive branches too.
Indexes find_keywords(const Tokens& tokens);

/// The error for a part of Planning C that gpupp lacks.
Error unsupported(const Tokens& tokens, Index at, const std::string& construct, const std::string& feature);

}  // namespace gpupp::lowering
