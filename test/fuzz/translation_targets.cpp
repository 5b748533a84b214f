#include <string>

#include "preproc/driver/reader.h"
#include "preproc/engine/passes.h"
#include "preproc/engine/source/render.h"
#include "preproc/lowering/lowering.h"
#include "test/fuzz/targets.h"

namespace gpupp::fuzz {
namespace {

constexpr const char* input_name = "<fuzz>";
constexpr const char* own_fault = "a fault in gpupp";

MetaOptions meta_options(bool with_prolog, const SourceManager& sources) {
  const std::string data = GPUPP_ROOT "/share/gpupp";
  MetaOptions options;
  options.find_later_syntax = lowering::find_plan_syntax;
  if (!with_prolog) return options;
  options.preprocess.search.own_headers = GPUPP_ROOT "/include/gpupp";
  options.preprocess.search.own_data = {data + "/patterns", data + "/rules"};
  options.preprocess.prelude = data + "/patterns/prelude.h";
  options.rules.data_folder = data;
  options.read = [&](const MetaResult& text) {
    return driver::run_reader(render_with_lines(lowering::lower_for_reader(text, sources), sources), {},
                              driver::Installation());
  };
  return options;
}

// The error that was thrown, as the user would see it, or nothing.
std::string translate(std::string_view text, bool with_prolog) {
  SourceManager sources;
  Diagnostics diagnostics(sources, [](std::string_view message) {
    require(message.find(own_fault) == std::string_view::npos, std::string(message));
  });
  try {
    const Span input = sources.add_text(input_name, std::string(text));
    const Translation translation =
        run_meta_passes(input, meta_options(with_prolog, sources), sources, diagnostics);
    render_with_lines(lowering::lower(translation.meta, sources).text, sources);
    return {};
  } catch (const ErrorsReported&) {
    return {};
  } catch (const Error& error) {
    return format_diagnostic(sources, error);
  }
}

// Makes goals and clauses literal text, so that calls are expanded to the end.
std::string without_items(std::string_view input) {
  std::string text(input);
  for (std::size_t at = input.find('@'); at != std::string_view::npos; at = input.find('@', at + 1)) {
    const std::string_view rest = input.substr(at + 1);
    if (!rest.starts_with("begin") && !rest.starts_with("end") && !rest.starts_with("Value")) text[at] = ' ';
  }
  return text;
}

}  // namespace

void directives(std::string_view input) {
  translate(input, false);
  if (const std::string literal = without_items(input); literal != input) translate(literal, false);
}

void loop(std::string_view input) {
  const std::string error = translate(input, true);
  // An error anywhere else is an exception in our rules, or a fault in what they wrote.
  require(error.empty() || error.starts_with(input_name), error);
  for (const char* words : {own_fault, "the reader of C++"})
    require(error.find(words) == std::string::npos, error);
}

}  // namespace gpupp::fuzz
