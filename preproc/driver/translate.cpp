#include "preproc/driver/translate.h"

#include <filesystem>

#include "preproc/driver/output.h"
#include "preproc/driver/reader.h"
#include "preproc/engine/passes.h"
#include "preproc/engine/rule_host.h"
#include "preproc/engine/source/render.h"
#include "preproc/lowering/lowering.h"

namespace gpupp::driver {
namespace {

namespace fs = std::filesystem;

prolog::Options rule_options(const Options& options, const Installation& installation) {
  prolog::Options rules = options.rules;
  rules.data_folder = installation.data();
  rules.input = options.input;
  return rules;
}

MetaOptions meta_options(const Options& options, const Installation& installation,
                         const SourceManager& sources) {
  const std::string patterns = installation.data() + "/patterns";
  MetaOptions meta;
  meta.preprocess.search = {folder_of(options.input),
                            options.include_folders,
                            installation.headers(),
                            {patterns, installation.data() + "/rules"}};
  meta.preprocess.predefinitions = options.predefinitions;
  if (const auto prelude = find_in(patterns, "prelude.h")) meta.preprocess.prelude = prelude->path;
  meta.rules = rule_options(options, installation);
  meta.passes = options.passes;
  meta.trace = options.trace;
  meta.find_later_syntax = lowering::find_plan_syntax;
  meta.read = [&](const MetaResult& text) {
    return run_reader(render_with_lines(lowering::lower_for_reader(text, sources), sources), options,
                      installation);
  };
  meta.other_sources = options.other_sources;
  return meta;
}

void refuse_to_overwrite(const std::vector<Output>& outputs, const std::vector<std::string>& files_read) {
  std::error_code ignored;
  for (const Output& output : outputs) {
    for (const std::string& file : files_read) {
      if (fs::equivalent(output.path, file, ignored)) {
        throw UsageError("'" + output.path + "' is read by this translation, and would be overwritten");
      }
    }
  }
  if (outputs.size() == 2 && !outputs[1].path.empty() &&
      fs::absolute(outputs[0].path).lexically_normal() == fs::absolute(outputs[1].path).lexically_normal()) {
    throw UsageError("the output and the dependency file are both '" + outputs[1].path + "'");
  }
}

}  // namespace

bool translate(const Options& options, const Installation& installation, SourceManager& sources,
               Diagnostics& diagnostics) {
  const Span input = options.input == "-"
                         ? sources.add_text("<stdin>", read_source_file("/dev/stdin", no_location))
                         : sources.add_file(options.input);
  Translation translation =
      run_meta_passes(input, meta_options(options, installation, sources), sources, diagnostics);
  const lowering::Lowered lowered = options.stop_after_meta
                                        ? lowering::Lowered{std::move(translation.meta.text), {}}
                                        : lowering::lower(translation.meta, sources, {options.source_lines});
  if (options.check && !lowering::check_kernels(lowered.kernels, sources, diagnostics)) return false;

  std::vector<Output> outputs;
  if (options.dependencies) {
    outputs.push_back(
        {options.dependencies->file, dependency_rule(*options.dependencies, translation.files_read)});
  }
  if (options.print_kernels) {
    outputs.push_back({options.output, lowering::format_kernels(lowered.kernels, sources)});
  } else {
    outputs.push_back({options.output, options.source_lines ? render_with_lines(lowered.text, sources)
                                                            : lowered.text.text()});
  }
  refuse_to_overwrite(outputs, translation.files_read);
  write_outputs(outputs);
  return true;
}

bool test_rules(const Options& options, const Installation& installation, SourceManager& sources,
                Diagnostics& diagnostics) {
  RuleHost host(sources, diagnostics);
  try {
    return prolog::RuleEngine(host, rule_options(options, installation)).run_tests(options.test_files);
  } catch (const prolog::RuleError& error) {
    throw to_error(error.message);
  }
}

}  // namespace gpupp::driver
