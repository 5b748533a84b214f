#include <algorithm>
#include <typeinfo>

#include "gpupp/loop_objects.h"
#include "runtime/data/object_graph.h"

namespace gpupp::detail {

bool is_seen_class(Address table, std::initializer_list<ObjectClass> classes) {
  // The Itanium ABI puts the type_info before a vtable's functions.
  Address type = peek_cautiously<Address>(moved(table, -8));
  if (peek_cautiously<char>(peek_cautiously<Address>(moved(type, 8))) == 0) return false;  // It has no name.
  const auto* info = reinterpret_cast<const std::type_info*>(type);
  return std::ranges::any_of(classes, [&](const ObjectClass& each) { return is_class(each, *info); });
}

}  // namespace gpupp::detail
