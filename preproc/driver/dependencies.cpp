#include "preproc/driver/dependencies.h"

#include <set>

#include "preproc/engine/source/diagnostics.h"

namespace gpupp::driver {

std::string escape_for_make(std::string_view path) {
  std::string escaped;
  std::size_t backslashes = 0;
  for (const char byte : path) {
    if (byte == ' ' || byte == '\t') escaped.append(backslashes + 1, '\\');
    if (byte == '#' || byte == ':') escaped += '\\';
    if (byte == '$') escaped += '$';
    escaped += byte;
    backslashes = byte == '\\' ? backslashes + 1 : 0;
  }
  return escaped;
}

std::string dependency_rule(const DependencyOptions& options, const std::vector<std::string>& files) {
  std::string rule;
  for (const std::string& target : options.targets) rule += (rule.empty() ? "" : " ") + target;
  rule += ':';
  std::string phony_rules;
  std::set<std::string_view> seen;
  for (const std::string& file : files) {
    if (!seen.insert(file).second) continue;
    if (file.find('\n') != std::string::npos) {
      throw Error(no_location, "a dependency file cannot name '" + file + "', which holds a line break");
    }
    rule += " \\\n  " + escape_for_make(file);
    if (options.phony_headers && seen.size() > 1) phony_rules += escape_for_make(file) + ":\n";
  }
  return rule + '\n' + phony_rules;
}

}  // namespace gpupp::driver
