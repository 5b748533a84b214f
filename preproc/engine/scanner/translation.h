// An expression as PCRE2 runs it.
#pragma once

#include <string>
#include <vector>

#include "preproc/engine/scanner/syntax.h"

namespace gpupp::scanner {

// What the matcher does at one callout. "The limit" is the end of the innermost group with a bounding call.
struct Callout {
  enum class Action : std::uint8_t {
    // If one of these succeeds it adds to the trail, and `undo` runs when matching backtracks past it.
    open_group,
    close_group,
    checkpoint,  // Fails where the rest of the expression has failed before.
    open_count,
    count_turn,  // Fails after `max` turns.
    close_count,
    undo,

    tick,  // Only counts effort.
    before_limit,
    within_fence,
    set_fence,
    // A repeat that must end `tail` characters before the limit.
    jump_possible,  // The distance is from `min` to `max`.
    jump_stride,    // The distance is at least `min`.
    jump_done,
  };

  Action action = Action::tick;
  std::size_t group = none;
  const Condition* bounding_call = nullptr;
  std::size_t min = 0;
  std::size_t max = 0;  // Of a bounded group: its greatest length.
  std::size_t tail = 0;
};

struct Translation {
  static constexpr const char* target_name = "target";

  std::string regex;  // Each callout's string is its index in `callouts`.
  std::vector<Callout> callouts;
};

// The result points into `definition`. Throws PatternError.
Translation translate(const Definition& definition);

}  // namespace gpupp::scanner
