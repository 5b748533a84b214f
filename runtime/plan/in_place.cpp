#include <string>

#include "gpupp/procedure.h"

namespace gpupp::detail {

bool run_items(Procedure& procedure, const Placement& placement, const Argument* arguments, HostItems host,
               void* closure) {
  const List<Parameter> parameters = procedure.parameters;
  Count items = 1;
  bool is_counted = false;
  for (int at = 0; at < parameters.size; ++at) {
    if (parameters[at].role != Role::index) continue;
    // An empty range empties the nest even after an overflow.
    items = items < 0 && arguments[at].count == 0 ? 0 : product(items, arguments[at].count);
    is_counted = true;
  }
  for (int at = 0; at < parameters.size; ++at) {
    const Argument& argument = arguments[at];
    const bool is_column =
        parameters[at].role == Role::value && (argument.count != 0 || argument.data == nullptr);
    if (!is_column) continue;
    if (is_counted && argument.count != items) {
      const std::string message = std::string(procedure.file) + ':' + std::to_string(procedure.line) + ": '" +
                                  parameters[at].name + "' has " + std::to_string(argument.count) +
                                  " values for " + std::to_string(items) + " items";
      throw error(message.c_str());
    }
    items = argument.count;
    is_counted = true;
  }
  return launch(procedure, {items, arguments, placement, host, closure});
}

}  // namespace gpupp::detail
