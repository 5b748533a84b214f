#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "preproc/engine/expand/expander.h"
#include "preproc/engine/output/reliance.h"

namespace gpupp {

/// Tells `reliance` of all that is for gpupp in the unit, in its active and in its inactive branches.
void add_constructs(Reliance& reliance, const Unit& unit, const VisibleText& visible,
                    const Scanners& scanners, const PassResult& pass,
                    const std::function<std::vector<std::size_t>(std::string_view)>& find_later_syntax);

}  // namespace gpupp
