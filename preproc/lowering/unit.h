// The state that the steps of lowering share, and the steps.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "preproc/lowering/edits.h"
#include "preproc/lowering/lowering.h"
#include "preproc/lowering/syntax.h"

namespace gpupp::lowering {

using Names = std::set<std::string, std::less<>>;

/// A file-scope procedure: its prototypes and its definition.
struct Procedure {
  std::vector<const Declaration*> declarations;
  const Declaration* fullest = nullptr;  ///< The definition if there is one. It names the fields of an item.
  std::string id;                        ///< Ends the generated names.

  [[nodiscard]] std::string item() const { return "gpupp_item_" + id; }
  [[nodiscard]] std::string plan() const { return "gpupp_plan_" + id; }
  [[nodiscard]] std::string call() const { return "gpupp_call_" + fullest->name; }
  [[nodiscard]] std::string field(std::size_t position) const {
    return item() + "::" + fullest->parameters[position].name;
  }
};

struct Unit {
  const MetaResult& input;
  const SourceManager& sources;
  Options options;
  Tokens tokens{input};
  Edits edits{tokens};
  bool is_vectorized = false;
  Names launching_macros = {};
  std::vector<Block> blocks = {};
  std::vector<Declaration> declarations = {};
  std::vector<Procedure> procedures = {};
  std::vector<Kernel> kernels = {};
};

class DeviceText;

/// Finds the blocks, and removes `#pragma plan` lines and gpu blocks from the host's text.
void read_pragmas(Unit& unit);

/// An `#error` line for the C++ compiler, in case it reads the branch around `at` that gpupp did not.
std::string wrong_branch_error(const Tokens& tokens, Index at);

/// Replaces everything from the keyword to the `{` or `;`.
void replace_head(Unit& unit, const Declaration& declaration, const MappedText& code);

void lower_in_place(Unit& unit, const Declaration& declaration, DeviceText& device);

/// Groups the file-scope declarations into procedures.
void collect_procedures(Unit& unit);
void lower_procedure(Unit& unit, const Procedure& procedure, DeviceText& device);

/// Notes the macros that launch a group. Throws Error for a launch without `#pragma plan vectorized`.
void find_launches(Unit& unit);
/// Writes the lambda `gpupp_launch`, which runs the front group on a device, if the body needs it.
void write_launcher(Unit& unit, const Procedure& procedure, DeviceText& device, Code& code);

/// Rewrites the calls and plan expressions that are not C++.
void rewrite_uses(Unit& unit);

/// Whether `word` is the name of something in Planning C that gpupp lacks.
bool may_be_unsupported(const Token& word);
/// Throws Error for the first use of a part of Planning C that gpupp lacks.
void refuse_unsupported(const Unit& unit);

}  // namespace gpupp::lowering
