#include <array>

#include "preproc/engine/scanner/compiled.h"
#include "preproc/engine/scanner/parser.h"

namespace gpupp::scanner {

std::string pcre2_message(int error) {
  std::array<PCRE2_UCHAR, 256> message{};
  pcre2_get_error_message(error, message.data(), message.size());
  return reinterpret_cast<const char*>(message.data());
}

Pattern::Compiled::Compiled(std::string_view text)
    : definition(parse_definition(text)), translation(translate(definition)) {
  // Anchored, because StartFinder picks the positions. The optimisations that are off would skip callouts.
  constexpr std::uint32_t options =
      PCRE2_ANCHORED | PCRE2_DOTALL | PCRE2_NO_AUTO_POSSESS | PCRE2_NO_START_OPTIMIZE;
  constexpr std::uint32_t brackets_for_each_level = 5;
  const Owned<pcre2_compile_context, pcre2_compile_context_free> context(
      allocated(pcre2_compile_context_create(nullptr)));
  pcre2_set_parens_nest_limit(context.get(), brackets_for_each_level * Cursor::max_nesting);
  int error = 0;
  PCRE2_SIZE error_offset = 0;
  code.reset(pcre2_compile(reinterpret_cast<PCRE2_SPTR>(translation.regex.data()), translation.regex.size(),
                           options, &error, &error_offset, context.get()));
  if (!code)
    throw PatternError(definition.body_offset, "cannot compile the pattern: " + pcre2_message(error));
  target_group =
      pcre2_substring_number_from_name(code.get(), reinterpret_cast<PCRE2_SPTR>(Translation::target_name));
}

Pattern::Pattern(std::string_view definition) : compiled_(std::make_shared<Compiled>(definition)) {}

const std::string& Pattern::name() const { return compiled_->definition.name; }
const std::string& Pattern::callee() const { return compiled_->definition.callee; }
bool Pattern::asserts_fact() const { return compiled_->definition.asserts_fact; }

}  // namespace gpupp::scanner
