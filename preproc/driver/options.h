#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "preproc/driver/dependencies.h"
#include "preproc/engine/prolog/rule_engine.h"

namespace gpupp::driver {

struct UsageError : std::runtime_error {
  using runtime_error::runtime_error;
};

struct Options {
  enum class Action : std::uint8_t { translate, help, version, flags, devices, test_rules };

  Action action = Action::translate;
  bool cflags = false;
  bool libs = false;
  std::vector<std::string> test_files;

  std::string input;   ///< "-" for standard input.
  std::string output;  ///< Empty for standard output.
  std::vector<std::string> include_folders;
  std::vector<std::string> predefinitions;  ///< As #define and #undef lines.
  std::string compiler = "g++";
  std::vector<std::string> reader_flags;   ///< The folders, macros and standard, as a compiler takes them.
  std::vector<std::string> other_sources;  ///< --with
  std::vector<std::string> with_words;     ///< each --with and --with-flags, and its value
  std::optional<int> passes;
  std::optional<DependencyOptions> dependencies;
  prolog::Options rules;
  bool source_lines = true;
  bool stop_after_meta = false;
  bool check = false;
  bool print_kernels = false;
  bool trace = false;
};

/// Throws UsageError.
Options parse_options(int argc, char** argv);

extern const char* const help_text;

}  // namespace gpupp::driver
