// Classes, recursive functions and lambdas, each with random statements inside.
#include "scope.h"

namespace generator {

std::string Scope::function_body(std::vector<Place> own_places, const std::string& escape) {
  Scope inner(unit_);
  inner.places = std::move(own_places);
  inner.escapes = {escape};
  return inner.statements(dice_.between(1, 2), 1);
}

std::string Scope::class_name() {
  if (!unit_.classes.empty() && (unit_.definitions_left <= 0 || dice_.one_in(2)))
    return dice_.pick(unit_.classes);
  unit_.definitions_left--;
  const std::string name = unit_.name("Thing") + unit_.suffix;
  const Place number{unit_.named("unsigned"), "number", Use::both};
  const Place first{unit_.integer_type(), dice_.pick({"first", "this->first"}), Use::both};
  const Place row{unit_.integer_type(), "row[@0]", Use::both, "3"};
  const Place own{unit_.number_type(), "own_", Use::both};
  const std::string bases = format(
      "struct @0_bits {\n@1 first;\nunsigned low : @2;\nint middle : @3;\nbool flag : 1;\nunsigned long wide "
      ": @4;\n"
      "explicit @0_bits(unsigned seed) : first(seed), low(seed), middle(seed >> 3), flag(seed & 4), "
      "wide(seed * 0x10001UL) {}\n"
      "void turn(unsigned number) {\nlow += number;\n@5middle = middle / 2 - (int)(number & 31);\n"
      "if ((flag = !flag)) wide = wide * 5 + low;\n}\n};\nstruct @0_row {\n@6 row[3] = {1, 2, 3};\n};\n",
      {name, first.type->name, dice_.between(1, 12), dice_.between(2, 20), dice_.between(33, 50),
       function_body({first, number}, "return;"), row.type->name});
  const std::string text = format(
      "class @0 : public @1 {\npublic:\nexplicit @0(unsigned number) : @0_bits(number * 7) {\n@2}\n@3"
      "@0& operator+=(unsigned number) {\nturn(number);\n@4return *this;\n}\n"
      "unsigned long digest() const {\nunsigned long sum = wide + first + low * 3UL + middle * 5UL + flag + "
      "(long)(own_ * (@5));\n"
      "for (const auto each : row) sum = sum * 31 + each;\nreturn sum;\n}\nprivate:\n@6 own_ = 5;\n};\n",
      {name, format(dice_.pick({"@0_bits, @0_row", "@0_row, public @0_bits"}), {name}),
       function_body({first, row, own, number}, "return;"),
       dice_.one_in(2) ? "" : format("@0(const @0& other) : @0(other.digest()) {}\n", {name}),
       function_body({first, row, own, number}, "return *this;"), own.type->kind == Kind::real ? 4 : 1,
       own.type->name});
  unit_.common += bases + text;
  return unit_.classes.emplace_back(name);
}

std::string Scope::object() {
  const std::string name = unit_.name("v");
  std::string text =
      format(dice_.pick({"@1 @0_object(@2);\n@0_object += @3;\nunsigned long @0 = @0_object.digest();\n",
                         "unsigned long @0 = (@1(@2) += @3).digest();\n",
                         "@1 @0_pair[2] = {@1(@2), @1(3)};\n@0_pair[@3 & 1].turn(9);\nunsigned long @0 = "
                         "@1(@0_pair[0]).digest();\n"}),
             {name, class_name(), integer(1).text, integer(1).text});
  places.push_back({unit_.named("std::size_t"), name, Use::both});
  return text;
}

// The destructor must run on each way out of the block.
std::string Scope::guarded_block(int depth) {
  std::vector<Place> changeable = places;
  std::erase_if(changeable, [](const Place& place) { return place.use != Use::both; });
  if (changeable.empty()) return object();
  const Place target = number_in(dice_.pick(changeable), 1);
  if (target.type->kind != Kind::integer) return object();
  return format("{\nStamp<@0> @1(@2, @3);\n@4}\n",
                {target.type->name, unit_.name("stamp"), target.text, integer(1).text, block(depth)});
}

std::string Scope::lambda_call(int depth) {
  const std::string counter = unit_.name("j");
  Scope inner = *this;
  inner.places.push_back({unit_.named("int"), counter, Use::read});
  inner.escapes = {"return;"};
  return format("repeat<@0>([&](@1 @2) {\n@3});\n",
                {dice_.between(1, 3), dice_.pick({"int", "auto"}), counter, inner.block(depth)});
}

std::string Scope::recursion() {
  if (unit_.definitions_left-- <= 0) return library_call();
  const std::string function = unit_.name("descend") + unit_.suffix;
  const Type* number = unit_.named("unsigned");
  const std::string body =
      function_body({{number, "number", Use::both}, {number, "trail", Use::both}}, "return trail;");
  const char* ending =
      dice_.pick({"return @0(number * 3 + 1, levels - 1, trail);\n",
                  "const unsigned left = @0(number / 2, levels - 1, trail);\nreturn left * 5 + @0(~number, "
                  "levels - 2, trail);\n",
                  "unsigned mine = number;\nnumber += @0(trail, levels - 1, mine);\nreturn number ^ mine;\n",
                  "return number % 2 == 0 ? @0_again(number, levels - 1) + 1 : number;\n"});
  unit_.common += format(
      "unsigned @0_again(unsigned number, int levels);\nunsigned @0(unsigned number, int levels, unsigned& "
      "trail) {\n"
      "trail = trail * 3 + number;\nif (levels <= 0) return number;\n@1@2}\n"
      "unsigned @0_again(unsigned number, int levels) {\nunsigned trail = 1;\nreturn @0(number / 2, levels, "
      "trail) * 7;\n}\n",
      {function, body, format(ending, {function})});
  const std::string name = unit_.name("v");
  std::string text =
      format("unsigned @0 = 0;\nconst unsigned @0_result = @1(@2, @3 & 3, @0);\n@0 ^= @0_result;\n",
             {name, function, integer(1).text, integer(0).text});
  places.push_back({number, name, Use::both});
  return text;
}

}  // namespace generator
