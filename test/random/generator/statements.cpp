#include "scope.h"

namespace generator {

// An expression.
std::string Scope::assignment() {
  const auto targets = places_for(Use::write);
  if (targets.empty()) return "true";
  const Place chosen = dice_.pick(targets);
  const Place target = dice_.one_in(4) ? element(chosen, 1) : number_in(chosen, 1);
  const Type* type = target.type;
  if (target.use == Use::both && type->kind == Kind::integer && dice_.one_in(2)) {
    const bool wraps = !type->is_signed || type->bits < 32;
    if (wraps && dice_.one_in(4)) return format(dice_.pick({"@0++", "--@0"}), {target.text});
    return format(dice_.pick({"@0 ^= @1", "@0 |= @1", "@0 += (std::size_t)@1", "@0 *= (std::size_t)@1 | 1",
                              "@0 >>= @1 & 7", "@0 /= (@1 & 3) + 1"}),
                  {target.text, integer().text});
  }
  if (target.use == Use::both && type->kind == Kind::boolean && dice_.one_in(2))
    return format(dice_.pick({"@0 ^= @1", "@0 |= @1", "@0 += @1"}), {target.text, condition()});
  return format("@0 = @1", {target.text, value(type)});
}

std::string Scope::declaration() {
  const Type* type = unit_.any_type();
  const std::string name = unit_.name("v");
  if (!dice_.one_in(3)) {
    std::string text = format("@0 @1 = @2;\n", {type->name, name, value(type)});
    places.push_back({type, name, Use::both});
    return text;
  }
  const int length = dice_.between(1, 4);
  std::string text =
      format(dice_.one_in(4) ? "std::array<@0, @2> @1 = {};\n@1[0] = @3;\n" : "@0 @1[@2] = {(@0)@3};\n",
             {type->name, name, length, value(type)});
  places.push_back({type, name + "[@0]", Use::both, std::to_string(length)});
  return text;
}

// A pointer or a reference to a place.
std::string Scope::alias() {
  const Place place = dice_.pick(places);
  const std::string name = unit_.name("p");
  const std::string type = (place.use == Use::read ? "const " : "") + place.type->name;
  if (place.is_row() && place.is_contiguous && !dice_.one_in(3)) {
    places.push_back({place.type, name + "[@0]", place.use, place.length, true, place.is_global});
    return format("@0* @1 = @2;\n", {dice_.one_in(3) ? "auto" : type, name, place.pointer()});
  }
  Place target = element(place, 1);
  for (const Place& other : places) {
    if (place.is_global && other.is_global && other.type == place.type && other.use == place.use &&
        other.text != place.text && dice_.one_in(2)) {
      target.text = format("(@0 ? @1 : @2)", {condition(0), target.text, element(other, 0).text});
      break;
    }
  }
  const bool is_pointer = dice_.one_in(2);
  places.push_back({place.type, is_pointer ? "(*" + name + ")" : name, place.use, {}, true, place.is_global});
  return format(is_pointer ? "@0* @1 = &@2;\n" : "@0& @1 = @2;\n", {type, name, target.text});
}

std::string Scope::escape() { return format("if (@0) @1\n", {condition(), dice_.pick(escapes)}); }

std::string Scope::block(int depth, std::initializer_list<std::string> more_escapes) {
  Scope inner = *this;
  inner.escapes.insert(inner.escapes.end(), more_escapes);
  return inner.statements(dice_.between(1, 2), depth - 1);
}

std::string Scope::inner_loop(int depth) {
  const std::string counter = unit_.name("j");
  const std::string trips = dice_.one_in(3) ? unit_.width : format("(int)(@0 & 3)", {read(1).text});
  Scope inner = *this;
  inner.places.push_back({unit_.named("int"), counter, Use::read});
  if (dice_.one_in(6)) {
    const std::string label = unit_.name("again");
    return format("{\nint @0 = @1;\n@2: {\n@3}\nif (--@0 > 0) goto @2;\n}\n",
                  {counter, trips, label, inner.block(depth)});
  }
  return format(dice_.pick({"for (int @0 = 0; @0 < @1; @0++) {\n@2}\n", "for (int @0 = @1; @0--;) {\n@2}\n",
                            "{\nint @0 = @1;\nwhile (@0-- > 0) {\n@2}\n}\n",
                            "{\nint @0 = @1;\ndo {\n@2} while (--@0 > 0);\n}\n"}),
                {counter, trips, inner.block(depth, {"break;", "continue;"})});
}

std::string Scope::selection(int depth) {
  std::string text = format("switch (@0 & 3) {\n", {integer(1).text});
  for (const char* label : {"case 2", "default", "case 0: case 3"}) {
    if (dice_.one_in(4)) continue;
    text +=
        format("@0: {\n@1}\n@2", {label, block(depth, {"break;"}), dice_.pick({"break;\n", "break;\n", ""})});
  }
  return text + "}\n";
}

std::string Scope::update(const Update& update) {
  return format(update.pattern, {integer(1).text, value(update.type), condition(0)});
}

// What it declares is used at once, or most of it would be dead code.
std::string Scope::ordinary_statement(int depth) {
  const int choice = dice_.below(depth > 1 ? 8 : 4);
  if (choice == 4) return lambda_call(depth);
  if (choice == 5) return guarded_block(depth);
  const std::vector<Place> targets = places_for(Use::write);
  std::string text = choice == 6 ? object() : choice == 7 ? recursion() : library_call();
  if (targets.empty()) return text;
  const Place target = number_in(dice_.pick(targets), 0);
  if (target.type->kind == Kind::integer) text += format("@0 = @1;\n", {target.text, places.back().text});
  return text;
}

std::string Scope::statement(int depth) {
  if (unit_.is_ordinary && dice_.one_in(depth > 1 ? 2 : 8)) return ordinary_statement(depth);
  const auto targets = places_for(Use::write);
  switch (dice_.below(depth > 0 ? 18 : 11)) {
    case 0:
      return declaration();
    case 1:
      return alias();
    case 2:
      return escape();
    case 3:
      return format(dice_.pick({"(void)(@0 && (@1, true));\n", "(void)(@0 || (@1, false));\n"}),
                    {condition(), assignment()});
    case 4:
    case 5:
      if (!updates.empty()) return update(dice_.pick(updates));
      break;
    case 6:
    case 7:
      if (!targets.empty()) {
        const Place target = dice_.pick(targets);
        if (const Helper helper = helper_for(target, true); !helper.name.empty())
          return call(helper, target) + ";\n";
      }
      break;
    case 11:
      return format("if (@0) {\n@1}\n", {condition(), block(depth)});
    case 12:
      return format("if (@0) {\n@1} else {\n@2}\n", {condition(), block(depth), block(depth)});
    case 13:
    case 14:
      return inner_loop(depth);
    case 15:
      return selection(depth);
    case 16: {
      const std::string label = unit_.name("out");
      return format("if (@0) goto @1;\n{\n@2}\n@1:;\n",
                    {condition(), label, block(depth, {"goto " + label + ";"})});
    }
    case 17:
      return format("#if LIMIT@0 > 50\n{\n@1}\n#else\n@2;\n#endif\n",
                    {unit_.suffix, block(depth), assignment()});
    default:
      break;
  }
  return assignment() + ";\n";
}

std::string Scope::statements(int count, int depth) {
  std::string text;
  for (; count > 0; count--) text += statement(depth);
  return text;
}

}  // namespace generator
