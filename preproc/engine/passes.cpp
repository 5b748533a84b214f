#include "preproc/engine/passes.h"

#include "preproc/engine/expand/expander.h"
#include "preproc/engine/output/assemble.h"
#include "preproc/engine/output/constructs.h"
#include "preproc/engine/rule_host.h"
#include "preproc/engine/source/lexer.h"
#include "preproc/engine/source/limits.h"

namespace gpupp {
namespace {

/// FNV-1a, which unlike std::hash is the same on every machine.
std::uint64_t seed_of(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return hash;
}

/// True if the rules gave the raw text back as it was, which leaves it untouched.
bool changes_nothing(const Replacement& replacement, const Unit& unit, const VisibleText& visible) {
  const Range raw = visible.raw_range(replacement.range);
  return replacement.passes_source &&
         trim(replacement.text.text()) ==
             trim(std::string_view(unit.text.text()).substr(raw.begin, raw.size()));
}

/// A rule may miss a library only because gpupp took its #include for inactive.
Error with_hidden_library(Error error, const Unit& unit) {
  for (const Include& include : unit.includes) {
    const Segment& line = unit.segments[include.segment];
    if (!line.is_hidden || !unit.files[include.header].is_own || unit.files[include.header].was_read)
      continue;
    return error.note(
        unit.text.location_at(line.range.begin),
        "gpupp takes this #include for inactive; if the compiler does not, pass its macros with -D");
  }
  return error;
}

class Passes {
 public:
  Passes(const MetaOptions& options, SourceManager& sources, Diagnostics& diagnostics)
      : options_(options),
        sources_(sources),
        diagnostics_(diagnostics),
        host_(sources, diagnostics),
        rules_(host_, options.rules) {}

  Translation run(Span input) {
    for (int restarts = 0;; ++restarts) {
      const Unit unit = preprocess(sources_, input, options_.preprocess);
      host_.set_unit(&unit);
      note_files(unit);
      const VisibleText visible(unit, VisibleText::Part::active);
      const Scanners scanners(unit, sources_);
      PassResult last;
      try {
        last = expand(unit, visible, scanners);
      } catch (const prolog::RuleError& error) {
        throw with_hidden_library(to_error(error.message), unit);
      }
      if (!unit.meta.restart_file) return finish(unit, visible, scanners, std::move(last));
      if (restarts == limits::restarts) {
        throw Error(unit.meta.passes_location, "translation starts over more often than the limit of " +
                                                   std::to_string(limits::restarts));
      }
      input = read_restart_file(*unit.meta.restart_file, unit.meta.passes_location);
    }
  }

 private:
  void note_files(const Unit& unit) {
    files_read_.push_back(unit.files[unit.input_file].path);
    for (const SourceFile& file : unit.files) files_read_.push_back(file.path);
    std::erase(files_read_, "");
    for (const RuleFile& file : unit.meta.rule_files) {
      rules_.use_rules(file.path, file.location);
      files_read_.push_back(file.path);
    }
  }

  PassResult expand(const Unit& unit, const VisibleText& visible, const Scanners& scanners) {
    const int passes = options_.passes.value_or(unit.meta.passes);
    const std::uint64_t seed = scanners.use_seed() ? seed_of(visible.text()) : 0;
    std::vector<Target> targets;
    const auto read = [&](const PassResult& so_far, Location cause) {
      give_reading(output_of(unit, visible, scanners, so_far), cause);
    };
    PassResult result;
    for (int pass = 1;; ++pass) {
      if (pass == 1 || scanners.use_seed()) targets = scanners.scan(visible, seed + pass, options_.trace);
      rules_.begin_pass(pass, passes);
      const std::string trace_prefix = options_.trace ? "pass " + std::to_string(pass) + ": " : "";
      std::vector<Replacement> before;
      if (pass == passes) before = std::move(result.replacements);
      result =
          expand_pass({unit, visible, sources_, diagnostics_, rules_, trace_prefix, before, read}, targets);
      if (rules_.has_reported_errors()) throw ErrorsReported();
      // Without a call, the next pass would give the same text.
      const bool is_settled = result.replacements.empty() && !unit.meta.restart_file;
      if (pass == passes || is_settled || rules_.pruned()) return result;
    }
  }

  void give_reading(const MetaResult& text, Location cause) {
    if (!options_.read) throw Error(cause, "this call asks for a reading, and there is no reader");
    std::string facts;
    try {
      facts = options_.read(text);
    } catch (Error& error) {
      if (error.location == no_location) error.location = cause;
      throw;
    }
    for (std::string& path : rules_.load_reading(facts, cause)) {
      if (!path.starts_with("/proc/self/")) files_read_.push_back(std::move(path));  // That is `text` itself.
    }
    files_read_.insert(files_read_.end(), options_.other_sources.begin(), options_.other_sources.end());
  }

  MetaResult output_of(const Unit& unit, const VisibleText& visible, const Scanners& scanners,
                       PassResult pass) {
    std::erase_if(pass.replacements,
                  [&](const Replacement& each) { return changes_nothing(each, unit, visible); });
    Reliance reliance(unit, sources_);
    add_constructs(reliance, unit, visible, scanners, pass, options_.find_later_syntax);
    return assemble(unit, make_edits(unit, visible, pass), rules_.outside_lines(), reliance,
                    options_.preprocess.search, sources_);
  }

  Span read_restart_file(const std::string& name, Location directive) {
    const auto path = rules_.scratch_file(name);
    if (!path) throw Error(directive, "no module wrote the file '" + name + "' to start over with");
    // The scratch folder's name differs from run to run, so it must not reach the output.
    return sources_.add_text(name, read_source_file(*path, directive));
  }

  Translation finish(const Unit& unit, const VisibleText& visible, const Scanners& scanners,
                     PassResult last) {
    rules_.finish();
    for (std::string& path : rules_.rule_files()) files_read_.push_back(std::move(path));
    return {output_of(unit, visible, scanners, std::move(last)), std::move(files_read_)};
  }

  const MetaOptions& options_;
  SourceManager& sources_;
  Diagnostics& diagnostics_;
  RuleHost host_;
  prolog::RuleEngine rules_;
  std::vector<std::string> files_read_;
};

}  // namespace

Translation run_meta_passes(Span input, const MetaOptions& options, SourceManager& sources,
                            Diagnostics& diagnostics) {
  try {
    return Passes(options, sources, diagnostics).run(input);
  } catch (const prolog::RuleError& error) {
    throw to_error(error.message);
  }
}

}  // namespace gpupp
