#include <algorithm>
#include <string_view>
#include <typeinfo>

#include "gpupp/loop_objects.h"

namespace gpupp::detail {

bool is_seen_class(Address table, std::initializer_list<ObjectClass> classes) {
  // The Itanium ABI puts the type_info before a vtable's functions.
  Address type = peek_cautiously<Address>(moved(table, -8));
  if (peek_cautiously<char>(peek_cautiously<Address>(moved(type, 8))) == 0) return false;  // It has no name.
  const auto* info = reinterpret_cast<const std::type_info*>(type);
  return std::ranges::any_of(classes, [&](const ObjectClass& each) {
    return std::string_view(each.name) == info->name() && (!each.is_own || each.type_info == info);
  });
}

}  // namespace gpupp::detail
