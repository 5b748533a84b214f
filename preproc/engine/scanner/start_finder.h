// Skips the positions at which no match can start. PCRE2's own shortcuts are off, because they skip callouts.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "preproc/engine/scanner/syntax.h"

namespace gpupp::scanner {

class StartFinder {
 public:
  StartFinder(const Expression& expression, std::string_view subject);

  bool may_start_at(std::size_t position) const;

  // The first candidate at or after `position`, or `none`. Positions must not decrease from call to call.
  std::size_t next(std::size_t position);

 private:
  // A text that every match holds, and what can lie between the match's start and it.
  struct Landmark {
    std::string text;
    CharacterSet lead_characters;
    std::size_t max_lead = 0;
    std::size_t found = none;
    std::size_t earliest_start = 0;
  };

  void collect_landmarks(const Node& node, Landmark& current);
  void end_landmark(Landmark& current);
  bool find(Landmark& landmark, std::size_t position) const;

  std::string_view subject_;
  bool may_be_empty_;
  CharacterSet first_;
  std::vector<Landmark> landmarks_;
};

}  // namespace gpupp::scanner
