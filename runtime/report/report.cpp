#include <strings.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "runtime/report/formats.h"
#include "runtime/report/record.h"

namespace gpupp::detail {
namespace {

namespace fs = std::filesystem;

bool write_file(const fs::path& path, const std::string& text) {
  std::FILE* file = std::fopen(path.c_str(), "we");
  if (file == nullptr) return false;
  const bool is_written = std::fwrite(text.data(), 1, text.size(), file) == text.size();
  return std::fclose(file) == 0 && is_written;
}

/// On failure errno has the cause, and `path` is as it was.
bool replace_file(const fs::path& path, const std::string& text) {
  const fs::path draft = fs::path(path).concat("." + std::to_string(getpid()) + ".tmp");
  if (write_file(draft, text) && std::rename(draft.c_str(), path.c_str()) == 0) return true;
  const int cause = errno;
  std::remove(draft.c_str());
  errno = cause;
  return false;
}

}  // namespace

void write_report(const std::string& path, const std::vector<LoopRecord>& loops) {
  const fs::path extension = fs::path(path).extension();
  const bool is_page =
      strcasecmp(extension.c_str(), ".html") == 0 || strcasecmp(extension.c_str(), ".htm") == 0;
  const std::string text = is_page ? report::html_report(loops) : report::json_report(loops);
  // Renaming would put a plain file in the place of a pipe, a device or a link.
  const bool is_written =
      fs::is_other(path) ? write_file(path, text) : replace_file(fs::weakly_canonical(path), text);
  if (!is_written) throw std::system_error(errno, std::generic_category(), "cannot write " + path);
}

}  // namespace gpupp::detail
