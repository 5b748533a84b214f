#pragma once

#include <optional>
#include <string>
#include <vector>

namespace gpupp {

struct FoundFile {
  std::string path;
  std::string real_path;
};

struct IncludeSearch {
  std::string input_folder;               ///< Empty for the working directory.
  std::vector<std::string> user_folders;  ///< -I
  std::string own_headers;            ///< The folder of gpu_parallelize.h, which the compiler is told too.
  std::vector<std::string> own_data;  ///< Folders of patterns and rules.

  /// Looks in `beside`, if given, then in the user's folders, then in gpupp's own.
  [[nodiscard]] std::optional<FoundFile> find(const std::string& name,
                                              const std::optional<std::string>& beside) const;
  /// True for the name of one of gpupp's libraries, which are read even when written as <name>.
  [[nodiscard]] bool is_own_library(const std::string& name) const;
  [[nodiscard]] bool is_own_file(const FoundFile& file) const;
  /// True for a header of the runtime, which is for the compiler alone.
  [[nodiscard]] bool is_runtime_header(const FoundFile& file) const;

  /// A name by which a compiler finds `real_path` from any folder, given the same -I flags and the input's
  /// folder in either order. It is `written` if that will do.
  [[nodiscard]] std::string name_for_compiler(const std::string& written, const std::string& real_path) const;
};

/// The regular file `name` in `folder`.
std::optional<FoundFile> find_in(const std::string& folder, const std::string& name);
std::string folder_of(const std::string& path);

}  // namespace gpupp
