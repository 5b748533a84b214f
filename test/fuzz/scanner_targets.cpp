#include <algorithm>

#include "preproc/engine/scanner/balance.h"
#include "preproc/engine/scanner/scanner.h"
#include "preproc/engine/scanner/statement.h"
#include "preproc/engine/scanner/syntax.h"
#include "test/fuzz/targets.h"

namespace gpupp::fuzz {
namespace {

using namespace scanner;

// Short, so that a pattern that backtracks exponentially is still quick.
constexpr std::size_t max_subject = 24;

void check_scan(const Pattern& pattern, std::string_view subject, Mode mode) {
  try {
    std::size_t claimed = 0;
    for (const Match& match : scan({pattern}, subject, {.mode = mode})) {
      require(match.target.begin <= match.target.end && match.target.end <= subject.size(),
              "a target lies in the subject");
      if (match.target.size() == 0) continue;
      require(match.target.begin >= claimed, "targets are in order and apart");
      claimed = match.target.end;
    }
  } catch (const ScanError& error) {
    require(error.offset <= subject.size(), "an error lies in the subject");
  }
}

}  // namespace

void pattern(std::string_view input) {
  constexpr std::string_view separator = "\n----\n";
  const std::string_view definition = input.substr(0, input.find(separator));
  const std::string_view subject =
      input.substr(std::min(input.size(), definition.size() + separator.size()), max_subject);
  try {
    const Pattern compiled(definition);
    check_scan(compiled, subject, Mode::scan);
    check_scan(compiled, subject, Mode::parse);
  } catch (const PatternError& error) {
    require(error.offset <= definition.size(), "an error lies in the definition");
  }
}

void balance(std::string_view input) {
  for (const bool angles : {false, true}) {
    const std::size_t stop = balanced_stop(input, ",;", angles);
    require(stop <= input.size(), "the scan stops in the text");
    // The matcher relies on this to find a group's end before it has matched the group.
    require(balanced_stop(input.substr(0, stop + 1), ",;", angles) == stop,
            "what follows the stop has no effect");
  }
  const std::size_t end = statement_end(input, 0);
  require(end == none || input.at(end - 1) == ';' || input.at(end - 1) == '}',
          "a statement ends with ; or }");
  CodeMap stepwise(input);
  CodeMap at_once(input);
  at_once.is_code(input.size());
  for (std::size_t position = 0; position < input.size(); ++position)
    require(stepwise.is_code(position) == at_once.is_code(position), "the order of questions has no effect");
}

}  // namespace gpupp::fuzz
