// Compilers number lambdas differently, but all in the order of the source. So names are compared without
// those numbers, and among names that are then equal, the k-th of the program is the k-th of the reader.
#include "gpupp/instance.h"

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace gpupp::detail {
namespace {

using Numbers = std::vector<unsigned long>;

struct Name {
  std::string text;  ///< With {} for each unnamed type.
  Numbers numbers;   ///< Of those types.
};

std::string demangled(const char* name) {
  const std::unique_ptr<char, void (*)(void*)> text(abi::__cxa_demangle(name, nullptr, nullptr, nullptr),
                                                    std::free);
  return text ? text.get() : name;
}

/// The demangler writes {lambda(int)#2} and {unnamed type#1}. Clang calls either $_3 if it is local to a
/// file.
Name read_name(const char* mangled, bool keeps_signatures) {
  const std::string whole = demangled(mangled);
  Name name;
  std::vector<std::size_t> braces;
  for (const char* at = whole.c_str(); *at != '\0';) {
    const bool is_local = std::string_view(at).starts_with("$_");
    if (*at != '#' && !is_local) {
      if (*at == '{') braces.push_back(name.text.size());
      if (*at == '}' && !braces.empty()) braces.pop_back();
      name.text += *at++;
      continue;
    }
    char* end = nullptr;
    name.numbers.push_back(std::strtoul(at + (is_local ? 2 : 1), &end, 10));
    at = end;
    if (is_local)
      name.text += "{}";
    else if (!braces.empty() && (!keeps_signatures || name.text.ends_with("{unnamed type")))
      name.text.resize(braces.back() + 1);
  }
  return name;
}

/// The line and column of each "(lambda at FILE:LINE:COLUMN)".
Numbers lambda_places(std::string_view signature) {
  Numbers places;
  for (std::size_t at = 0; (at = signature.find("(lambda at ", at)) != std::string_view::npos;) {
    do at = signature.find(')', at + 1);
    while (at != std::string_view::npos && (signature[at - 1] < '0' || signature[at - 1] > '9'));
    const std::size_t column = signature.rfind(':', at), line = signature.rfind(':', column - 1);
    for (const std::size_t colon : {line, column})
      places.push_back(std::strtoul(signature.data() + colon + 1, nullptr, 10));
  }
  return places;
}

}  // namespace

int find_instance(const Instantiation& wanted, const Instantiation* all, const char* const* keys, int count) {
  if (all == nullptr) return -1;
  if (wanted.name == nullptr) return count == 1 && all->next == nullptr ? 0 : -1;
  const bool is_gcc = wanted.signature == nullptr;
  const auto name_of = [&](const Instantiation& each) {
    Name name = read_name(each.name, is_gcc);
    if (!is_gcc) name.numbers = lambda_places(each.signature);
    return name;
  };
  const Name own = name_of(wanted);

  std::vector<Numbers> compiled;
  for (; all != nullptr; all = all->next)
    if (Name name = name_of(*all); name.text == own.text) compiled.push_back(std::move(name.numbers));
  std::vector<std::pair<Numbers, int>> read;
  for (int index = 0; index < count; index++)
    if (Name name = read_name(keys[index], is_gcc); name.text == own.text)
      read.emplace_back(std::move(name.numbers), index);
  std::ranges::sort(compiled);
  std::ranges::sort(read);

  const auto numbers = &std::pair<Numbers, int>::first;
  if (read.size() != compiled.size() || std::ranges::adjacent_find(compiled) != compiled.end() ||
      std::ranges::adjacent_find(read, {}, numbers) != read.end())
    return -1;
  return read[std::ranges::find(compiled, own.numbers) - compiled.begin()].second;
}

}  // namespace gpupp::detail
