// The entry points for libFuzzer. GPUPP_FUZZ names the target.
#include <cctype>
#include <cstdint>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "test/fuzz/targets.h"

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t capacity);

namespace gpupp::fuzz {
namespace {

using Target = void (*)(std::string_view);

Target chosen_target() {
  const std::map<std::string, Target> targets = {{"pattern", pattern},
                                                 {"balance", balance},
                                                 {"directives", directives},
                                                 {"lowering", directives},
                                                 {"loop", loop}};
  const char* name = std::getenv("GPUPP_FUZZ");
  require(name != nullptr && targets.contains(name), "GPUPP_FUZZ names a target");
  return targets.at(name);
}

// Words and single other characters, each with the blanks after it.
std::vector<std::string> split(std::string_view text) {
  const auto is_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  std::vector<std::string> tokens;
  for (const char c : text) {
    if (tokens.empty() || !(c == ' ' || (is_word(c) && is_word(tokens.back().back())))) tokens.emplace_back();
    tokens.back() += c;
  }
  return tokens;
}

// Replaces a few tokens by a few from elsewhere. That gets further into a grammar than changing bytes does.
std::string splice_tokens(std::string_view text, std::minstd_rand& random) {
  const std::vector<std::string> tokens = split(text);
  const std::size_t at = random() % tokens.size();
  const std::size_t removed = random() % 3;
  const std::size_t from = random() % tokens.size();
  const std::size_t inserted = random() % 4;
  std::string result;
  for (std::size_t i = 0; i < at; ++i) result += tokens[i];
  for (std::size_t i = from; i < from + inserted && i < tokens.size(); ++i) result += tokens[i];
  for (std::size_t i = at + removed; i < tokens.size(); ++i) result += tokens[i];
  return result;
}

}  // namespace
}  // namespace gpupp::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const gpupp::fuzz::Target target = gpupp::fuzz::chosen_target();
  target({reinterpret_cast<const char*>(data), size});
  return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t capacity,
                                               unsigned seed) {
  std::minstd_rand random(seed);
  if (size == 0 || random() % 3 == 0) return LLVMFuzzerMutate(data, size, capacity);
  char* text = reinterpret_cast<char*>(data);
  return gpupp::fuzz::splice_tokens({text, size}, random).copy(text, capacity);
}

// SWI-Prolog keeps a few bytes each time that it is started and stopped.
extern "C" const char* __lsan_default_suppressions() { return "leak:libswipl.so"; }
