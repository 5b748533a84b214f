// Functions are made when a call first wants them. Each can be called once it is complete, so none recurs.
#include "scope.h"

namespace generator {

// Gives one without a name if none fits and the program has enough of them.
Helper Scope::helper_for(const Place& place, bool writes) {
  for (const Helper& helper : unit_.helpers) {
    const bool fits = helper.type == place.type && (helper.result == nullptr) == writes;
    if (fits && (place.is_contiguous || !helper.takes_pointer) && !dice_.one_in(4)) return helper;
  }
  if (unit_.helpers_left == 0) return {};
  unit_.helpers_left--;

  Helper helper{unit_.name("f") + unit_.suffix, place.type,
                place.is_contiguous && !dice_.one_in(place.is_row() ? 6 : 2),
                writes ? nullptr : unit_.integer_type()};
  const Type* number = unit_.integer_type();
  const Use use = !writes ? Use::read : place.use;
  const Place target = helper.takes_pointer
                           ? Place{place.type, dice_.pick({"p[@0]", "p[@0]", "(*(p + @0))"}), use, "count"}
                           : Place{place.type, "p", use};
  Scope inner(unit_);
  inner.places = {target, {number, "number", Use::both}};
  inner.escapes = {writes ? "return;" : format("return @0;", {inner.integer(1).text})};
  std::string body = writes ? inner.nearly_assign(target) : "";
  body += inner.statements(dice_.below(3), 1);
  if (!writes) body += format("return @0;\n", {inner.integer().text});

  if (!unit_.is_ordinary && !dice_.one_in(3)) unit_.common += annotated_only("$");
  const char* passing = helper.takes_pointer ? "* p, int count" : writes || dice_.one_in(2) ? "& p" : " p";
  unit_.common +=
      format("@0@1 @2(@3@4@5, @6 number) {\n@7}\n",
             {dice_.pick({"", "inline ", "static "}), writes ? "void" : helper.result->name, helper.name,
              writes ? "" : "const ", place.type->name, passing, number->name, body});
  unit_.helpers.push_back(helper);
  return helper;
}

std::string Scope::call(const Helper& helper, const Place& place) {
  if (!helper.takes_pointer)
    return format("@0(@1, @2)", {helper.name, element(place, 1).text, integer(1).text});
  return format("@0(@1, @2, @3)", {helper.name, place.pointer(), place.count(), integer(1).text});
}

}  // namespace generator
