// Runs one pattern at chosen positions of one subject, within the limits on effort.
#pragma once

#include <ctime>
#include <exception>
#include <optional>

#include "preproc/engine/scanner/attempt.h"
#include "preproc/engine/scanner/compiled.h"

namespace gpupp::scanner {

class Matcher {
 public:
  // `index` is the pattern's place in the list of scanners, for errors.
  Matcher(const Pattern& pattern, std::size_t index, std::string_view subject, CodeMap& code);
  Matcher(const Matcher&) = delete;
  Matcher& operator=(const Matcher&) = delete;

  // The target of the match that starts exactly at `start`. Throws ScanError past a limit.
  std::optional<Extent> match_at(std::size_t start);

  // Of the last match.
  std::vector<Capture> capture_tree() const { return attempt_.capture_tree(); }

 private:
  static int on_callout(pcre2_callout_block* block, void* matcher) noexcept;

  int run();
  bool grow_stack();
  void tick();
  [[noreturn]] void give_up(const std::string& reason) const;

  const Pattern::Compiled& pattern_;
  std::size_t index_;
  std::string_view subject_;
  Attempt attempt_;
  Owned<pcre2_match_context, pcre2_match_context_free> context_;
  Owned<pcre2_match_data, pcre2_match_data_free> data_;
  Owned<pcre2_jit_stack, pcre2_jit_stack_free> stack_;
  std::size_t stack_bytes_ = 0;
  std::size_t start_ = 0;
  std::size_t ticks_ = 0;
  std::clock_t began_ = std::clock();
  std::exception_ptr callout_error_;
};

}  // namespace gpupp::scanner
