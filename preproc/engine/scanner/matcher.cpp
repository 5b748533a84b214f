#include "preproc/engine/scanner/matcher.h"

namespace gpupp::scanner {
namespace {

constexpr std::size_t mebibyte = 1 << 20;

// The limits on effort. PCRE2 counts steps at one position only, and not the characters that a repeat runs
// over, so processor time bounds the rest.
constexpr std::uint32_t max_steps = 100'000'000;
constexpr std::size_t max_stack_bytes = 64 * mebibyte;
constexpr std::size_t base_seconds = 5;
constexpr std::size_t seconds_per_mebibyte = 2;
constexpr std::size_t ticks_per_clock_reading = 1024;

}  // namespace

Matcher::Matcher(const Pattern& pattern, std::size_t index, std::string_view subject, CodeMap& code)
    : pattern_(pattern.compiled()),
      index_(index),
      subject_(subject),
      attempt_(pattern_.definition.expression, pattern_.translation.callouts, subject, code),
      context_(allocated(pcre2_match_context_create(nullptr))),
      data_(allocated(pcre2_match_data_create_from_pattern(pattern_.code.get(), nullptr))) {
  pcre2_set_callout(context_.get(), on_callout, this);
  pcre2_set_match_limit(context_.get(), max_steps);
  pcre2_set_heap_limit(context_.get(), max_stack_bytes / 1024);
}

std::optional<Extent> Matcher::match_at(std::size_t start) {
  // Most patterns are never tried on most files, so machine code is made only now. A second call does
  // nothing, and where there is no JIT, pcre2_match interprets.
  if (ticks_ == 0) pcre2_jit_compile(pattern_.code.get(), PCRE2_JIT_COMPLETE);
  start_ = start;
  tick();
  int status = run();
  while (status == PCRE2_ERROR_JIT_STACKLIMIT && grow_stack()) status = run();
  switch (status) {
    case PCRE2_ERROR_NOMATCH:
      return std::nullopt;
    case PCRE2_ERROR_CALLOUT:
      std::rethrow_exception(callout_error_);
    case PCRE2_ERROR_MATCHLIMIT:
      give_up("it takes more than " + std::to_string(max_steps) + " steps at one position");
    case PCRE2_ERROR_JIT_STACKLIMIT:
    case PCRE2_ERROR_HEAPLIMIT:
      give_up("it needs more than " + std::to_string(max_stack_bytes / mebibyte) + " MiB to backtrack");
    default:
      if (status < 0) give_up(pcre2_message(status));
  }
  const PCRE2_SIZE* target = pcre2_get_ovector_pointer(data_.get()) + 2 * pattern_.target_group;
  return Extent{target[0], target[1]};
}

int Matcher::run() {
  attempt_.restart(start_);
  // PCRE2 refuses a null subject, even an empty one.
  const char* subject = subject_.empty() ? "" : subject_.data();
  return pcre2_match(pattern_.code.get(), reinterpret_cast<PCRE2_SPTR>(subject), subject_.size(), start_, 0,
                     data_.get(), context_.get());
}

bool Matcher::grow_stack() {
  if (stack_bytes_ == max_stack_bytes) return false;
  stack_bytes_ = stack_bytes_ == 0 ? mebibyte : max_stack_bytes;
  stack_.reset(allocated(pcre2_jit_stack_create(mebibyte, stack_bytes_, nullptr)));
  pcre2_jit_stack_assign(context_.get(), nullptr, stack_.get());
  return true;
}

// No exception may pass through PCRE2's frames.
int Matcher::on_callout(pcre2_callout_block* block, void* matcher) noexcept {
  Matcher& self = *static_cast<Matcher*>(matcher);
  std::size_t index = 0;
  for (std::size_t i = 0; i < block->callout_string_length; ++i)
    index = index * 10 + (block->callout_string[i] - '0');
  try {
    self.tick();
    return self.attempt_.passes(index, block->current_position) ? 0 : 1;
  } catch (...) {
    self.callout_error_ = std::current_exception();
    return PCRE2_ERROR_CALLOUT;
  }
}

void Matcher::tick() {
  if (++ticks_ % ticks_per_clock_reading != 0) return;
  const std::size_t seconds = base_seconds + seconds_per_mebibyte * subject_.size() / mebibyte;
  if (static_cast<std::size_t>((std::clock() - began_) / CLOCKS_PER_SEC) >= seconds)
    give_up("it takes more than " + std::to_string(seconds) + " seconds");
}

void Matcher::give_up(const std::string& reason) const {
  throw ScanError(index_, start_,
                  "gave up matching the pattern '" + pattern_.definition.name + "': " + reason);
}

}  // namespace gpupp::scanner
