#pragma once

#include "preproc/engine/macro_table.h"
#include "preproc/engine/source/mapped_text.h"

namespace gpupp::lowering {

/// Generated code names members of gpupp's namespaces and objects, as in `gpupp_group.size()`. Where the user
/// has a macro of such a name, this suspends the macro for that one word.
MappedText shield_from_macros(const MappedText& text, const MacroTable& macros);

}  // namespace gpupp::lowering
