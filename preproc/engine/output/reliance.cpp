#include "preproc/engine/output/reliance.h"

#include <algorithm>

#include "preproc/engine/source/lexer.h"

namespace gpupp {

using State = Branch::State;

Reliance::Reliance(const Unit& unit, const SourceManager& sources)
    : unit_(unit),
      sources_(sources),
      is_inlined_(unit.files.size()),
      is_forbidden_(unit.branches.size()),
      is_required_(unit.branches.size()),
      needs_else_(unit.conditionals.size()),
      has_check_(unit.conditionals.size()),
      is_ordered_(unit.files.size()),
      includes_of_(unit.files.size()) {
  for (const Include& include : unit.includes) includes_of_[include.header].push_back(&include);
  for (const Conditional& conditional : unit.conditionals) taken_.push_back(conditional.first_active);
}

void Reliance::add_file(Index file) {
  if (is_inlined_[file]) return;
  is_inlined_[file] = true;
  new_files_.push_back(file);
}

std::set<std::string> Reliance::deciding_macros(Index conditional, Index branch) const {
  std::set<std::string> names;
  for (;;) {
    for (const Index each : {branch, taken_[conditional]}) {
      if (each != no_index)
        names.insert(unit_.branches[each].names.begin(), unit_.branches[each].names.end());
    }
    branch = unit_.conditionals[conditional].parent;
    if (branch == no_index || unit_.branches[branch].state < State::hidden) break;
    conditional = unit_.branches[branch].conditional;
  }
  names.erase("__GPU__");  // The host never has it, and the device decides for itself.
  return names;
}

void Reliance::add_check(Index conditional) {
  has_check_[conditional] = true;
  add_file(unit_.conditionals[conditional].file);
}

void Reliance::forbid(Index branch) {
  const Branch& entry = unit_.branches[branch];
  if (is_forbidden_[branch] || entry.state == State::impossible) return;
  if (deciding_macros(entry.conditional, branch).empty()) return;
  is_forbidden_[branch] = true;
  add_check(entry.conditional);
}

void Reliance::require(Index branch) {
  if (is_required_[branch]) return;
  is_required_[branch] = true;
  const Index index = unit_.branches[branch].conditional;
  const Conditional& conditional = unit_.conditionals[index];
  if (!unit_.branches[branch].names.empty()) taken_[index] = branch;
  for (const Index other : conditional.branches) {
    if (other != branch) forbid(other);
  }
  if (conditional.has_else || deciding_macros(index, no_index).empty()) return;
  needs_else_[index] = true;
  add_check(index);
}

bool Reliance::encloses(Index outer, Index inner) const {
  while (inner != no_index && inner != outer) inner = unit_.parent_of(inner);
  return inner == outer;
}

void Reliance::add_construct(Index segment) {
  const Segment& entry = unit_.segments[segment];
  if (entry.in_hidden_header) return add_file(entry.file);
  if (entry.is_hidden) return forbid(entry.branch);
  add_file(entry.file);
  for (Index branch = entry.branch; branch != no_index; branch = unit_.parent_of(branch)) {
    const Branch& each = unit_.branches[branch];
    if (each.state == State::chosen && !unit_.conditionals[each.conditional].is_guard) require(branch);
  }
}

void Reliance::add_value(Index segment, Index user) {
  const Index users_branch = unit_.segments[user].branch;
  for (Index branch = unit_.segments[segment].branch; !encloses(branch, users_branch);
       branch = unit_.parent_of(branch)) {
    if (!unit_.conditionals[unit_.branches[branch].conditional].is_guard) require(branch);
  }
}

/// Where several files change a macro, it matters at which of its includes the compiler first reads each.
void Reliance::fix_order(const std::vector<MacroChange>& changes) {
  std::vector<Index> files;
  files.reserve(changes.size());
  for (const MacroChange& change : changes) files.push_back(unit_.segments[change.segment].file);
  if (std::ranges::adjacent_find(files, std::not_equal_to()) == files.end()) return;
  while (!files.empty()) {
    const Index file = files.back();
    files.pop_back();
    if (is_ordered_[file]) continue;
    is_ordered_[file] = true;
    for (const Include* include : includes_of_[file]) {
      const Segment& line = unit_.segments[include->segment];
      files.push_back(line.file);
      if (include->kind == Include::Kind::repeat && include->first != no_index) {
        add_value(unit_.includes[include->first].segment, include->segment);
      } else if (line.is_hidden) {
        forbid(line.branch);
      }
    }
  }
}

void Reliance::add_macro(const std::string& name, Index user) {
  std::vector<std::pair<std::string, Index>> pending = {{name, user}};
  while (!pending.empty()) {
    const auto [macro, place] = std::move(pending.back());
    pending.pop_back();
    const auto entry = unit_.macro_changes.find(macro);
    if (entry == unit_.macro_changes.end()) continue;
    const std::vector<MacroChange>& changes = entry->second;
    if (ordered_macros_.insert(macro).second) fix_order(changes);
    auto later = std::ranges::lower_bound(changes, place, {}, &MacroChange::segment);
    if (later == changes.begin() || (later - 1)->in_force == no_index) continue;
    const MacroChange& in_force = changes[(later - 1)->in_force];
    while (&*--later != &in_force && followed_.insert(&*later).second)
      forbid(unit_.segments[later->segment].branch);

    add_value(in_force.segment, place);
    // `#ifndef N`, `#define N 8` looks like a guard, but here it gives a value.
    if (const Index branch = unit_.segments[in_force.segment].branch;
        !encloses(branch, unit_.segments[place].branch)) {
      if (std::ranges::count(unit_.branches[branch].names, macro) > 0) require(branch);
    }
    if (!followed_.insert(&in_force).second) continue;
    for (const Token& token : tokenize(sources_.text(in_force.body))) {
      const Macro* inner = unit_.macros.find(token.spelling(), in_force.body.begin);
      if (token.kind != TokenKind::name || (inner != nullptr && inner->is_fallback)) continue;
      pending.emplace_back(token.spelling(), in_force.segment);
    }
  }
}

void Reliance::add_swallowed(Index conditional) {
  for (const Index branch : unit_.conditionals[conditional].branches) {
    if (unit_.branches[branch].state == State::chosen) require(branch);
    if (unit_.branches[branch].state == State::hidden) forbid(branch);
  }
}

void Reliance::follow_include(const Include& include) {
  const Segment& line = unit_.segments[include.segment];
  // Where the compiler reads it, the guard of a header that was inlined before keeps it out.
  if (line.in_hidden_header && include.kind == Include::Kind::repeat) return;
  if (line.in_hidden_header || !line.is_hidden || include.kind == Include::Kind::repeat) {
    add_file(line.file);
  } else {
    forbid(line.branch);
  }
  if (include.kind == Include::Kind::repeat && include.first != no_index && !line.is_hidden) {
    add_value(unit_.includes[include.first].segment, include.segment);
  }
}

void Reliance::finish() {
  std::vector<std::vector<const Include*>> named_by_macro(unit_.files.size());
  for (const Include& include : unit_.includes) {
    if (include.macro.empty()) continue;
    // The macro gives way to the header's text, or in an inlined header to a name that still resolves.
    named_by_macro[include.header].push_back(&include);
    const Segment& line = unit_.segments[include.segment];
    if (line.file != unit_.input_file) named_by_macro[line.file].push_back(&include);
  }
  while (!new_files_.empty()) {
    const Index file = new_files_.back();
    new_files_.pop_back();
    for (const Include* include : includes_of_[file]) follow_include(*include);
    for (const Include* include : named_by_macro[file]) add_macro(include->macro, include->segment);
  }
}

}  // namespace gpupp
