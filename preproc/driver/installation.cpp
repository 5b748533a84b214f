#include "preproc/driver/installation.h"

#include <filesystem>

#include "preproc/engine/source/diagnostics.h"

namespace gpupp::driver {
namespace {

/// Quoted only where it must be, because `$(gpupp --cflags)` does not remove quotes.
std::string shell_word(const std::string& word) {
  if (word.find_first_of(" \t\n'\"\\$`&|;<>()*?[") == std::string::npos) return word;
  std::string quoted = "'";
  for (const char byte : word) quoted += byte == '\'' ? std::string("'\\''") : std::string(1, byte);
  return quoted + '\'';
}

}  // namespace

Installation::Installation() {
  const std::filesystem::path folder = std::filesystem::canonical("/proc/self/exe").parent_path();
  for (const std::filesystem::path& root : {folder, folder.parent_path()}) {
    root_ = root.string();
    if (std::filesystem::is_directory(data())) return;
  }
  throw Error(no_location, "cannot find share/gpupp in or beside '" + folder.string() + "'")
      .note("move the whole installed tree, or link to the program instead of copying it");
}

std::string Installation::compiler_flags() const { return shell_word("-I" + headers()) + " -fopenmp"; }

std::string Installation::linker_flags() const {
  return shell_word(root_ + "/lib/libgpupp_runtime.a") + " -lOpenCL -fopenmp";
}

}  // namespace gpupp::driver
