// What can be known about an expression before it runs.
#pragma once

#include "preproc/engine/scanner/syntax.h"

namespace gpupp::scanner {

struct Length {
  std::size_t min = 0;
  std::size_t max = 0;  // May be `unbounded`.
};

// A sum in which `unbounded` absorbs everything.
std::size_t add_lengths(std::size_t a, std::size_t b);

Length length_of(const Node& node);

// The characters that a match can start with, and those that it can hold.
CharacterSet first_characters(const Node& node);
CharacterSet all_characters(const Node& node);

// False only if the node matches in at most one way at any position.
bool is_ambiguous(const Node& node);

bool sets_fence(const Node& node, const Expression& expression);

// Whether the outcome of matching can depend on what was captured earlier.
bool reads_captures(const Expression& expression);

// The BAL, TBAL or STATEMENT call that fixes the group's end as soon as its start is known, or null. There is
// none if skipping a doomed attempt at the group could skip a (*PRUNE) or a fence.
const Condition* bounding_call(const Node& group, const Expression& expression);

}  // namespace gpupp::scanner
