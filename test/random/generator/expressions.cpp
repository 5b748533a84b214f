#include <algorithm>

#include "scope.h"

namespace generator {
namespace {

Integer of_type(const Type* type, const std::string& text) {
  return {text, type->bits - type->is_signed, !type->is_signed && type->bits >= 32, type->bits == 64};
}

/// The usual arithmetic conversions, for a result that needs `bits`.
Integer in_common_type(const Integer& left, const Integer& right, const std::string& text, int bits) {
  const bool is_long = left.is_long || right.is_long;
  const bool is_unsigned =
      (left.is_unsigned && left.is_long == is_long) || (right.is_unsigned && right.is_long == is_long);
  return {text, is_unsigned ? (is_long ? 64 : 32) : bits, is_unsigned, is_long};
}

bool overflows(const Integer& result) {
  return !result.is_unsigned && result.bits > (result.is_long ? 63 : 31);
}

}  // namespace

std::vector<Place> Scope::places_for(Use use) const {
  std::vector<Place> found;
  for (const Place& place : places)
    if (place.use == use || place.use == Use::both) found.push_back(place);
  return found;
}

std::string Scope::index(const std::string& length, int depth) {
  if (depth <= 0 || dice_.one_in(3)) return dice_.one_in(2) ? "0" : format("(@0 - 1)", {length});
  return format("(int)((unsigned)@0 % @1)", {integer(depth - 1).text, length});
}

Place Scope::element(const Place& place, int depth) {
  if (!place.is_row()) return place;
  return {place.type, place.at(index(place.length, depth)), place.use, {}, true, place.is_global};
}

Place Scope::number_in(const Place& place, int depth) {
  Place part = element(place, depth);
  while (part.type->kind == Kind::record) {
    const Type::Member member = dice_.pick(part.type->members);
    part.type = member.type;
    part.text += "." + member.name;
    for (const int size : member.sizes) part.text += format("[@0]", {index(std::to_string(size), depth)});
  }
  return part;
}

Integer Scope::literal() {
  if (dice_.one_in(2)) return {std::to_string(dice_.below(16)), 4};
  return dice_.pick<Integer>({{"(-7)", 3},
                              {"1'000", 10},
                              {"'a'", 7},
                              {"'\\xf0'", 8},
                              {"0b101u", 32, true},
                              {"0xfffffff1", 32, true},
                              {"2147483647", 31},
                              {"3000000000", 32, false, true},
                              {"(-5LL)", 3, false, true},
                              {"0x9e3779b97f4a7c15ULL", 64, true, true},
                              {"sizeof(long long)", 64, true, true},
                              {"true", 1},
                              {unit_.width, 3},
                              {"LIMIT" + unit_.suffix, 7}});
}

Integer Scope::read(int depth) {
  const Place number = number_in(dice_.pick(places_for(Use::read)), depth);
  if (number.type->kind == Kind::real) return {format("(int)(@0 * 4)", {number.text}), 11};
  if (number.type->kind == Kind::enumeration) return {format("static_cast<int>(@0)", {number.text}), 16};
  return of_type(number.type, number.text);
}

Integer Scope::binary(const Integer& left, const std::string& op, const Integer& right) {
  const int wider = std::max(left.bits, right.bits);
  const int bits = op == "*" ? left.bits + right.bits + 1 : op == "+" || op == "-" ? wider + 1 : wider;
  Integer result = in_common_type(left, right, format("(@0 @1 @2)", {left.text, op, right.text}), bits);
  if (!overflows(result)) return result;
  const Type* wrapping = unit_.named(result.is_long ? "std::size_t" : "unsigned");
  return binary(of_type(wrapping, format("(@0)@1", {wrapping->name, left.text})), op, right);
}

Integer Scope::integer(int depth) {
  if (depth <= 0) return dice_.one_in(4) ? literal() : read(0);
  const int choice = dice_.below(16);
  if (choice < 4) return read(depth);
  if (choice == 4) return {condition(depth - 1), 1};
  if (choice == 5) return {format("(int)(@0 * @1 + @2)", {real(), real(), real()}), 18};
  if (choice == 6) {
    const Place place = dice_.pick(places_for(Use::read));
    const Helper helper = helper_for(place, false);
    return helper.name.empty() ? read(depth) : of_type(helper.result, call(helper, place));
  }
  Integer left = integer(depth - 1);
  const Integer right = integer(depth - 1);
  const int wider = std::max(left.bits, right.bits);
  const Type* type = unit_.integer_type();
  switch (choice) {
    case 7:
      return of_type(type, format(dice_.pick({"((@0)@1)", "static_cast<@0>(@1)"}), {type->name, left.text}));
    case 8:
      left.text = format(dice_.pick({"(@0 / (int)((@1 & 7) + 1))", "(@0 % (int)((@1 & 7) + 1))",
                                     "(@0 / (-2 - (int)(@1 & 7)))", "(@0 >> (@1 & 31))", "(~@0)"}),
                         {left.text, right.text});
      return left;
    case 9:
      return {format("((unsigned)@0 << (@1 & 31))", {left.text, right.text}), 32, true};
    case 10:
      return in_common_type(left, right, format("(@0 ? @1 : @2)", {condition(0), left.text, right.text}),
                            wider);
    case 11:
      return of_type(type, format("std::@0<@1>(@2, @3)",
                                  {dice_.pick({"min", "max"}), type->name, left.text, right.text}));
    case 12:
      return in_common_type(left, right, format("BLEND@0(@1, @2)", {unit_.suffix, left.text, right.text}),
                            std::max(wider, 7));
    default:
      return binary(left, dice_.pick({"+", "+", "-", "*", "*", "^", "&", "|"}), right);
  }
}

std::string Scope::condition(int depth) {
  switch (dice_.below(depth > 0 ? 7 : 4)) {
    case 0:
      return format("(@0 @1 @2)",
                    {integer(depth).text, dice_.pick({"<", "<=", ">", ">=", "!="}), read(0).text});
    case 1:
      return format("(@0 % 3 == 0)", {read(depth).text});
    case 2:
      return format("((@0 & @1) != 0)", {read(depth).text, dice_.pick({1, 2, 4, 6})});
    case 3:
      return format("(@0 < @1)", {real(), real()});
    case 4:
      return "(!" + condition(depth - 1) + ")";
    default:
      return format("(@0 @1 @2)", {condition(depth - 1), dice_.pick({"&&", "||"}), condition(depth - 1)});
  }
}

// A quarter below 256, like each floating-point object.
std::string Scope::real() {
  const Place number = number_in(dice_.pick(places_for(Use::read)), 0);
  if (number.type->kind != Kind::real)
    return format("((int)@0 % 1000 @1)", {number.text, dice_.pick({"* 0.25f", "* 0.25", "/ 4.0f"})});
  return format(dice_.pick({"@0", "@0", "(-@0)", "std::fabs(@0)", "std::floor(@0)", "fmin(@0, 7.5f)"}),
                {number.text});
}

std::string Scope::value(const Type* type) {
  switch (type->kind) {
    case Kind::real:
      return real();
    case Kind::enumeration:
      return format("(@0 ? Colour::green : static_cast<Colour>(@1 & 63))", {condition(0), integer(0).text});
    case Kind::record:
      for (const Place& place : places_for(Use::read))
        if (place.type == type && !dice_.one_in(3)) return element(place, 1).text;
      return type->name + "{}";
    default:
      return integer().text;
  }
}

}  // namespace generator
