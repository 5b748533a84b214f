#include "preproc/engine/output/suspension.h"

#include <algorithm>

namespace gpupp {

Suspension::Suspension(const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    before += "#pragma push_macro(\"" + name + "\")\n";
    before += "#undef " + name + '\n';
    after += "#pragma pop_macro(\"" + name + "\")\n";
  }
}

Suspension suspend_everyday_macros(const MacroTable& macros, Location location) {
  std::vector<std::string> names = macros.names_at(location);
  std::erase_if(names, [](const std::string& name) {
    const bool has_lower_case =
        std::ranges::any_of(name, [](char byte) { return byte >= 'a' && byte <= 'z'; });
    return name.starts_with('_') || (name.size() > 1 && !has_lower_case);
  });
  return Suspension(names);
}

}  // namespace gpupp
