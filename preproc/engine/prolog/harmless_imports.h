// The functions of other libraries that libswipl may call while the guard stands.
#pragma once

#include <string_view>

namespace gpupp::prolog {

// Whether the function only computes, manages memory, locks, asks about the process or uses a file that is
// open already. `name` is as the linker spells it.
bool is_harmless_import(std::string_view name);

}  // namespace gpupp::prolog
