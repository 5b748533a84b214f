#include "runtime/report/text.h"

#include <array>
#include <charconv>
#include <cmath>
#include <initializer_list>
#include <locale>

namespace gpupp::detail::report {
namespace {

/// The length of the character that `bytes` starts with, or 0 if it starts with none.
int character_length(std::string_view bytes) {
  using Decoder = std::codecvt<char32_t, char8_t, std::mbstate_t>;
  const auto* begin = reinterpret_cast<const char8_t*>(bytes.data());
  std::mbstate_t state{};
  const int length =
      std::use_facet<Decoder>(std::locale::classic()).length(state, begin, begin + bytes.size(), 1);
  // libstdc++ before version 14 lets surrogates pass.
  const bool is_surrogate = length == 3 && begin[0] == 0xED && begin[1] >= 0xA0;
  return is_surrogate ? 0 : length;
}

/// Three digits, in the first of `units` (each 1000 times the one before) that needs no more.
std::string with_unit(double value, std::initializer_list<const char*> units) {
  const auto* unit = units.begin();
  for (; std::abs(value) >= 999.5 && unit + 1 != units.end(); ++unit) value /= 1000;
  const double size = std::abs(value);
  const int decimals = unit == units.begin() || size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2;
  return fixed(value, decimals) + " " + *unit;
}

}  // namespace

std::string valid_utf8(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    const int length = character_length(bytes);
    text += length > 0 ? bytes.substr(0, length) : "\xEF\xBF\xBD";
    bytes.remove_prefix(length > 0 ? length : 1);
  }
  return text;
}

std::string fixed(double value, int decimals) {
  std::array<char, 330> digits{};  // Room for the largest double.
  const double finite = std::isfinite(value) ? value : 0;
  return {digits.begin(),
          std::to_chars(digits.begin(), digits.end(), finite, std::chars_format::fixed, decimals).ptr};
}

std::string count_text(long long count) {
  std::string text = std::to_string(count);
  for (auto at = std::ssize(text) - 3; at > (count < 0 ? 1 : 0); at -= 3) text.insert(at, ",");
  return text;
}

std::string count_text(long long count, const std::string& noun) {
  return count_text(count) + " " + noun + (count == 1 ? "" : "s");
}

std::string seconds_text(double seconds) {
  return seconds == 0 ? "0" : with_unit(seconds * 1e9, {"ns", "µs", "ms", "s"});
}

std::string bytes_text(double bytes) { return with_unit(bytes, {"B", "kB", "MB", "GB", "TB"}); }

std::string percent_text(double share) {
  return fixed(100 * share, share > 0 && share < 0.0095 ? 1 : 0) + "%";
}

}  // namespace gpupp::detail::report
