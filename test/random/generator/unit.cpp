#include "unit.h"

#include <algorithm>

namespace generator {

Unit::Unit(int seed)
    : dice(seed),
      is_ordinary(seed >= first_ordinary_seed),
      suffix(format("_@0", {seed})),
      width("width" + suffix),
      helpers_left(dice.below(5)),
      types_{{"char", Kind::integer, 8, true},
             {"signed char", Kind::integer, 8, true},
             {"unsigned char", Kind::integer, 8},
             {"std::uint8_t", Kind::integer, 8},
             {"short", Kind::integer, 16, true},
             {"unsigned short", Kind::integer, 16},
             {"int", Kind::integer, 32, true},
             {"std::int32_t", Kind::integer, 32, true},
             {"unsigned", Kind::integer, 32},
             {"long", Kind::integer, 64, true},
             {"long long", Kind::integer, 64, true},
             {"std::int64_t", Kind::integer, 64, true},
             {"std::size_t", Kind::integer, 64},
             {"unsigned long long", Kind::integer, 64},
             {"bool", Kind::boolean, 1},
             {"float", Kind::real, 32},
             {"double", Kind::real, 64},
             {"Colour", Kind::enumeration, 16}},
      reserved_names_{"half", "local", "kernel", "global", "constant",
                      "step", "dot",   "mix",    "uchar",  "float4"} {
  // Few types for each program, so that places of one type meet.
  for (int k = 0; k < 3; k++) integers_.push_back(&types_[dice.below(14)]);
  integers_.push_back(named("int"));
  common = format(
      "#define LIMIT@0 @1\n#define BLEND@0(a, b) ((a) ^ ((b) & LIMIT@0))\nconstexpr int width@0 = @2;\n"
      "enum class Colour : @3 { red, green = 3 };\n",
      {suffix, dice.between(1, 99), dice.between(1, 5), dice.pick({"unsigned char", "short"})});
  if (is_ordinary) {
    common +=
        "template <int Count, class Action>\nvoid repeat(Action action) {\n"
        "for (int k = 0; k < Count; k++) action(k);\n}\n"
        "template <class T>\nstruct Stamp {\nT& target;\nunsigned code;\n"
        "Stamp(T& place, unsigned number) : target(place), code(number) {}\n"
        "~Stamp() { target = (std::size_t)target * 3 + code; }\n};\n";
  }
  for (int count = dice.below(3); count > 0; count--) add_record();
}

const Type* Unit::named(std::string_view name) const {
  return &*std::ranges::find(types_, name, &Type::name);
}

const Type* Unit::integer_type() { return dice.pick(integers_); }

const Type* Unit::number_type() {
  return dice.one_in(4) ? named(dice.pick({"float", "double"})) : integer_type();
}

const Type* Unit::any_type() {
  if (!records_.empty() && dice.one_in(3)) return dice.pick(records_);
  return dice.one_in(6) ? named(dice.pick({"bool", "bool", "Colour"})) : number_type();
}

std::string Unit::name(const char* stem) {
  if (reserved_names_.empty() || !dice.one_in(12)) return format("@0_@1", {stem, ++names_});
  const auto chosen = reserved_names_.begin() + dice.below(reserved_names_.size());
  std::string name = *chosen;
  reserved_names_.erase(chosen);
  return name;
}

void Unit::add_record() {
  Type record{format("Record@0@1", {++names_, suffix}), Kind::record};
  std::string declarations;
  std::string visits;
  for (int count = dice.between(1, 4); count > 0; count--) {
    Type::Member member{name("m"), any_type(), {}};
    declarations += format("@0 @1", {member.type->name, member.name});
    while (member.sizes.size() < 2 && dice.one_in(4)) {
      member.sizes.push_back(dice.between(1, 3));
      declarations += format("[@0]", {member.sizes.back()});
    }
    declarations += ";\n";
    visits += format("harness::for_numbers(record.@0, action);\n", {member.name});
    record.members.push_back(member);
  }
  common += format("struct @0 {\n@1};\n", {record.name, declarations});
  host_only += format("template <class Action>\nvoid for_members(@0& record, Action action) {\n@1}\n",
                      {record.name, visits});
  records_.push_back(&types_.emplace_back(record));
}

}  // namespace generator
