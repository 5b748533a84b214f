#include "preproc/engine/macro_table.h"

#include <algorithm>
#include <set>

namespace gpupp {

bool is_standard_macro(std::string_view name) {
  static const std::set<std::string_view> names = {
      "M_E",      "M_LOG2E", "M_LOG10E",    "M_LN2",   "M_LN10",     "M_PI",     "M_PI_2",   "M_PI_4",
      "M_1_PI",   "M_2_PI",  "M_2_SQRTPI",  "M_SQRT2", "M_SQRT1_2",  "FLT_MIN",  "FLT_MAX",  "FLT_EPSILON",
      "DBL_MIN",  "DBL_MAX", "DBL_EPSILON", "INT_MIN", "INT_MAX",    "UINT_MAX", "INFINITY", "NAN",
      "HUGE_VAL", "NULL",    "__global",    "__local", "__constant", "__private"};
  return names.contains(name);
}

void MacroTable::define(std::string name, Macro macro) {
  const Location location = macro.location;
  history_[std::move(name)].push_back({location, std::move(macro)});
}

void MacroTable::undefine(std::string name, Location location) {
  history_[std::move(name)].push_back({location, std::nullopt});
}

const Macro* MacroTable::find(std::string_view name, Location location) const {
  const auto entry = history_.find(name);
  if (entry == history_.end() || !sources_->is_valid(location)) return nullptr;
  const auto later = std::ranges::partition_point(
      entry->second, [&](const Change& change) { return sources_->is_before(change.location, location); });
  if (later == entry->second.begin()) return nullptr;
  const std::optional<Macro>& macro = (later - 1)->macro;
  return macro ? &*macro : nullptr;
}

const Macro* MacroTable::find(std::string_view name) const {
  const auto entry = history_.find(name);
  if (entry == history_.end()) return nullptr;
  const std::optional<Macro>& macro = entry->second.back().macro;
  return macro ? &*macro : nullptr;
}

std::vector<std::string> MacroTable::names_at(Location location) const {
  std::vector<std::string> names;
  for (const auto& [name, changes] : history_) {
    if (find(name, location) != nullptr) names.push_back(name);
  }
  return names;
}

}  // namespace gpupp
