#include "preproc/engine/macro_table.h"

#include <algorithm>

namespace gpupp {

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

}  // namespace gpupp
