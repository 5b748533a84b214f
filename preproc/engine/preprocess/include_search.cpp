#include "preproc/engine/preprocess/include_search.h"

#include <algorithm>
#include <filesystem>

namespace gpupp {
namespace {

namespace fs = std::filesystem;

std::optional<FoundFile> find_in_any(const std::vector<std::string>& folders, const std::string& name) {
  for (const std::string& folder : folders) {
    if (auto found = find_in(folder, name)) return found;
  }
  return std::nullopt;
}

fs::path real_folder(const std::string& folder) {
  std::error_code ignored;
  return fs::canonical(folder.empty() ? "." : folder, ignored);
}

}  // namespace

std::optional<FoundFile> find_in(const std::string& folder, const std::string& name) {
  const fs::path path = fs::path(folder) / name;
  std::error_code failure;
  if (!fs::is_regular_file(path, failure)) return std::nullopt;
  const fs::path real_path = fs::canonical(path, failure);
  if (failure) return std::nullopt;
  return FoundFile{path.string(), real_path.string()};
}

std::string folder_of(const std::string& path) { return fs::path(path).parent_path().string(); }

std::optional<FoundFile> IncludeSearch::find(const std::string& name,
                                             const std::optional<std::string>& beside) const {
  std::optional<FoundFile> found = beside ? find_in(*beside, name) : std::nullopt;
  if (!found) found = find_in_any(user_folders, name);
  if (!found && !own_headers.empty()) found = find_in(own_headers, name);
  return found ? found : find_in_any(own_data, name);
}

bool IncludeSearch::is_own_library(const std::string& name) const {
  return !own_headers.empty() && name.find('/') == std::string::npos && find_in(own_headers, name);
}

bool IncludeSearch::is_own_file(const FoundFile& file) const {
  const auto holds = [&](const std::string& folder) {
    const fs::path real = real_folder(folder);
    return !folder.empty() && !real.empty() && file.real_path.starts_with(real.string() + '/');
  };
  return holds(own_headers) || std::ranges::any_of(own_data, holds);
}

bool IncludeSearch::is_runtime_header(const FoundFile& file) const {
  return !own_headers.empty() && file.real_path.starts_with((real_folder(own_headers) / "gpupp/").string());
}

std::string IncludeSearch::name_for_compiler(const std::string& written, const std::string& real_path) const {
  const auto resolves = [&](const std::string& name) {
    const auto beside_input = find_in(input_folder, name);
    auto by_flags = find_in_any(user_folders, name);
    if (!by_flags && !beside_input && !own_headers.empty()) by_flags = find_in(own_headers, name);
    return (beside_input || by_flags) && (!beside_input || beside_input->real_path == real_path) &&
           (!by_flags || by_flags->real_path == real_path);
  };
  if (resolves(written)) return written;

  std::vector<std::string> folders = user_folders;
  folders.push_back(input_folder);
  for (const std::string& folder : folders) {
    std::string name = fs::path(real_path).lexically_relative(real_folder(folder)).string();
    if (!name.empty() && !name.starts_with("../") && resolves(name)) return name;
  }
  return real_path;
}

}  // namespace gpupp
