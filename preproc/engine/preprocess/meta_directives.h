// The directives that are for gpupp alone.
#pragma once

#include <optional>

#include "preproc/engine/preprocess/definition.h"
#include "preproc/engine/preprocess/directive.h"
#include "preproc/engine/preprocess/include_search.h"
#include "preproc/engine/preprocess/unit.h"

namespace gpupp {

/// Segment::Kind::meta, hint or plan_pragma; nothing for a directive that is the compiler's.
std::optional<Segment::Kind> meta_kind(const Directive& directive);

/// Follows a directive of kind meta that stands in a file in `folder`. Throws Error.
void follow_meta_directive(const Directive& directive, const IncludeSearch& search, const std::string& folder,
                           Unit& unit);

/// Throws Error if a pattern has no name or is defined twice. Modules are checked when a pass reaches them.
void add_definition(DefinitionKind kind, Definition definition, MetaSettings& settings);

/// Fills unit.plan_blocks, and marks the files that are included in one. Throws Error.
void find_plan_blocks(Unit& unit);

}  // namespace gpupp
