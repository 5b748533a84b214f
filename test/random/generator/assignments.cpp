// Ways to assign a whole place, each beside the near misses that leave a part of it as it was.
#include "scope.h"

namespace generator {

std::string Scope::surely_assign(const Type* type, const std::string& object) {
  if (!dice_.one_in(3)) return format("@0 = @1;\n", {object, value(type)});
  return format(dice_.pick({"if (@0) @1 = @2;\nelse @1 = @3;\n", "@0 ? (@1 = @2) : (@1 = @3);\n",
                            "switch ((int)@0) {\ncase 0: @1 = @2; break;\ndefault: @1 = @3;\n}\n",
                            "do {\n@1 = @2;\nif (@0) break;\n@1 = @3;\n} while (false);\n"}),
                {condition(), object, value(type), value(type)});
}

std::string Scope::assign_members(const Place& place) {
  std::string text;
  for (const Type::Member& member : place.type->members) {
    if (dice_.one_in(6)) continue;
    Place part{member.type, place.text + "." + member.name, place.use, {}, true, place.is_global};
    for (const int size : member.sizes) {
      part.text = part.at("0") + "[@0]";
      part.length = std::to_string(size);
    }
    text += nearly_assign(part);
  }
  return text;
}

std::string Scope::assign_row(const Place& place) {
  const std::string counter = unit_.name("j");
  Scope inner = *this;
  if (place.is_contiguous && dice_.one_in(6)) {
    return format(dice_.pick({"for (@0* @1 = @2; @1 != @2 + @3; ++@1) *@1 = @4;\n",
                              "std::fill(@2, @2 + @3, (@0)@4);\n", "std::fill(@2 + 1, @2 + @3, (@0)@4);\n"}),
                  {place.type->name, counter, place.pointer(), place.length, value(place.type)});
  }
  const char* header = dice_.one_in(3)
                           ? dice_.pick({"int @0 = 1; @0 < @1; @0++", "int @0 = 0; @0 < @1 - 1; @0++",
                                         "int @0 = 0; @0 < @1; @0 += 2", "int @0 = @1 - 1; @0 > 0; @0--",
                                         "int @0 = 0; @0 < @1 && @0 < 2; @0++"})
                           : dice_.pick({"int @0 = 0; @0 < @1; @0++", "int @0 = 0; @0 < @1; @0++",
                                         "int @0 = 0; @0 != @1; ++@0", "int @0 = @1 - 1; @0 >= 0; @0--",
                                         "int @0 = 0; @0 <= @1 - 1; @0 += 1"});
  inner.places.push_back({unit_.named("int"), counter, Use::read});
  inner.escapes.insert(inner.escapes.end(), {"break;", "continue;"});
  const Place target{place.type, place.at(dice_.one_in(10) ? counter + " / 2" : counter),
                     place.use,  {},
                     true,       place.is_global};
  return format("for (@0) {\n@1@2}\n", {format(header, {counter, place.length}), inner.nearly_assign(target),
                                        dice_.one_in(8) ? inner.escape() : ""});
}

std::string Scope::nearly_assign(const Place& place) {
  if (dice_.one_in(5)) {
    if (const Helper helper = helper_for(place, true); !helper.name.empty())
      return call(helper, place) + ";\n";
  }
  if (place.is_row()) return assign_row(place);
  if (place.type->kind == Kind::record && dice_.one_in(2)) return assign_members(place);
  if (!dice_.one_in(4)) return surely_assign(place.type, place.text);
  return format(
      dice_.pick({"if (@0) @1 = @2;\n", "(void)(@0 && (@1 = @2, true));\n", "if (@0) @3\n@1 = @2;\n",
                  "switch ((int)@0) {\ncase 1: @1 = @2;\n}\n", "while (@0) {\n@1 = @2;\nbreak;\n}\n",
                  "do {\nif (@0) continue;\n@1 = @2;\n} while (false);\n"}),
      {condition(), place.text, value(place.type), dice_.pick(escapes)});
}

}  // namespace generator
