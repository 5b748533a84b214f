#include "runtime/settings.h"

#include <charconv>
#include <cstdlib>

#include "runtime/failure.h"

namespace gpupp::detail {

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::string_view device_setting() {
  const auto value = environment("GPUPP_DEVICE");
  return value.empty() ? "auto" : value;
}

Balance balance_setting() {
  const auto value = environment("GPUPP_BALANCE");
  if (value.empty() || value == "auto") return Balance::automatic;
  if (value == "on") return Balance::on;
  if (value == "off") return Balance::off;
  if (value == "refill") return Balance::refill;
  throw Failure("GPUPP_BALANCE is '" + std::string(value) + "'; set it to auto, on, refill or off");
}

bool check_setting() {
  const auto value = environment("GPUPP_CHECK");
  if (value.empty() || value == "0") return false;
  if (value == "1") return true;
  throw Failure("GPUPP_CHECK is '" + std::string(value) + "'; set it to 0 or 1");
}

std::size_t bytes_setting(const char* name, std::size_t usual) {
  const auto value = environment(name);
  if (value.empty()) return usual;
  std::size_t bytes = 0;
  const auto [end, fault] = std::from_chars(value.begin(), value.end(), bytes);
  if (fault == std::errc() && end == value.end()) return bytes;
  throw Failure(std::string(name) + " is '" + std::string(value) + "'; set it to a number of bytes");
}

bool is_reporting() { return !environment("GPUPP_REPORT").empty(); }

std::optional<std::string> cache_folder() {
  if (const char* chosen = std::getenv("GPUPP_CACHE_DIR")) {
    if (*chosen == '\0') return std::nullopt;
    return chosen;
  }
  // The XDG rules have a relative path ignored.
  if (const auto xdg = environment("XDG_CACHE_HOME"); xdg.starts_with('/'))
    return std::string(xdg) + "/gpupp";
  if (const auto home = environment("HOME"); !home.empty()) return std::string(home) + "/.cache/gpupp";
  return std::nullopt;
}

}  // namespace gpupp::detail
