#include "runtime/opencl/kernel_cache.h"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "runtime/start/unlisted.h"

namespace gpupp::detail {
namespace {

constexpr std::size_t digest_length = 20;

std::string digest(const std::string& bytes) {
  const std::string digits = std::to_string(std::hash<std::string>{}(bytes));
  return std::string(digest_length - digits.size(), '0') + digits;
}

std::string path_of(const std::string& folder, const std::string& key) {
  return folder + '/' + digest(key) + ".bin";
}

// Drivers crash on a damaged binary, so it carries its digest.
std::string entry(const std::string& key, const std::string& binary) { return key + digest(binary) + binary; }

}  // namespace

std::optional<std::string> load_binary(const std::string& folder, const std::string& key) {
  std::ostringstream content;
  content << std::ifstream(path_of(folder, key), std::ios::binary).rdbuf();
  const std::string stored = std::move(content).str();
  if (stored.size() <= key.size() + digest_length) return std::nullopt;
  std::string binary = stored.substr(key.size() + digest_length);
  if (stored != entry(key, binary)) return std::nullopt;
  return binary;
}

void store_binary(const std::string& folder, const std::string& key, const std::string& binary) {
  std::error_code failure;
  std::filesystem::create_directories(folder, failure);
  std::string draft = folder + "/draft.XXXXXX";
  const int file = mkstemp(draft.data());
  if (file < 0) return;
  const std::string content = entry(key, binary);
  const bool written = write(file, content.data(), content.size()) == static_cast<ssize_t>(content.size());
  if (unlisted().close(file) == 0 && written) std::filesystem::rename(draft, path_of(folder, key), failure);
  std::filesystem::remove(draft, failure);
}

}  // namespace gpupp::detail
