#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "preproc/engine/preprocess/unit.h"
#include "preproc/engine/prolog/rule_engine.h"

namespace gpupp {

/// The modules that a pass has met so far.
class ModuleTable {
 public:
  /// Throws Error if the definition's head is malformed or its name is taken.
  void define(const Definition& definition);

  /// Null if there is none. The module stays where it is for as long as the table lives.
  [[nodiscard]] const prolog::Module* find(std::string_view name) const {
    const auto entry = modules_.find(name);
    return entry == modules_.end() ? nullptr : &entry->second;
  }

 private:
  std::map<std::string, prolog::Module, std::less<>> modules_;
};

}  // namespace gpupp
