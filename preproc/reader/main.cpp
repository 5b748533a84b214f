// gpupp-reader: C++ in, Prolog facts out. See docs/reader.md.
#include <llvm/Support/CrashRecoveryContext.h>

#include <cstdio>
#include <cstdlib>
#include <optional>
#include <stdexcept>

#include "facts.h"

namespace {

using namespace gpupp::reader;

/// Generated sources nest their expressions deeply, and Clang recurses over them.
constexpr unsigned stack_bytes = 1U << 29;

Options read_options(const std::vector<std::string>& words) {
  Options options;
  std::optional<std::string> with_flags;
  for (auto word = words.begin(); word != words.end(); ++word) {
    const auto is = [&](const std::string& option, std::string& value) {
      const std::string joiner = option.starts_with("--") ? "=" : "";
      if (*word != option && !word->starts_with(option + joiner)) return false;
      if (*word == option && word + 1 == words.end()) throw std::runtime_error(option + " needs a value");
      value = *word == option ? *++word : word->substr(option.size() + joiner.size());
      return true;
    };
    std::string value;
    const auto is_flag = [&](const char* flag) {
      if (!is(flag, value)) return false;
      // That macro is given for the meta passes. Here it comes from -std=, and the library needs its value.
      const std::string whole = flag + value;
      if (whole.substr(0, whole.find('=')) != "-D__cplusplus") options.flags.push_back(whole);
      return true;
    };
    if (is("--compiler", options.compiler) || is_flag("-I") || is_flag("-iquote") || is_flag("-isystem") ||
        is_flag("-D") || is_flag("-U"))
      continue;
    if (is("--with-flags", value)) {
      with_flags = value;
    } else if (is("--with", value)) {
      options.with.push_back(value);
      if (with_flags) options.with_flags[value] = *with_flags;
    } else if (is("--library", value)) {
      options.libraries.push_back(value);
    } else if (word->starts_with("-std=")) {
      options.standard = *word;
    } else if (word->starts_with("-") || !options.file.empty()) {
      throw std::runtime_error("unexpected argument '" + *word + "'");
    } else {
      options.file = *word;
    }
  }
  if (options.file.empty()) throw std::runtime_error("no file to read");
  return options;
}

int run(const std::vector<std::string>& words) {
  try {
    for (const Term& fact : read_facts(read_options(words))) std::printf("%s.\n", fact.c_str());
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
      throw std::runtime_error("cannot write the facts");
    return EXIT_SUCCESS;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "gpupp-reader: %s\n", error.what());
    return EXIT_FAILURE;
  }
}

}  // namespace

int main(int count, char** words) {
  llvm::CrashRecoveryContext().RunSafelyOnThread(
      [&] {
        std::_Exit(run({words + 1, words + count}));
      },
      stack_bytes);
}
