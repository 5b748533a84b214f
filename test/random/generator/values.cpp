// Value, scratch and reduction parameters.
#include "loop.h"

namespace generator {

void Loop::add_variable(const Type* type, const std::string& name) {
  const bool is_outer = unit_.is_ordinary && dice_.one_in(3);
  (is_outer ? outer_variables_ : before_call_) += format("@0 @1;\n", {type->name, name});
  before_call_ += format("harness::fill(run, &@0);\n", {name});
  after_call_ += format("harness::record(run, \"@0\", &@0);\n", {name});
}

void Loop::add_value() {
  const Type* type = unit_.any_type();
  const std::string name = unit_.name("value");
  add_variable(type, name);
  add_entry(format("@0 @1", {spelling(type), name}));
  scope_.places.push_back({type, name, Use::read});
}

void Loop::add_scratch() {
  const Type* type = unit_.any_type();
  const std::string name = unit_.name("scratch");
  if (unit_.is_ordinary) {
    add_variable(type, name);  // It ends with the last iteration's value.
  } else {
    before_call_ += format("@0 @1;\n", {type->name, name});
    add_entry(format("@0 @1", {spelling(type), name}));
  }
  body_start_ += scope_.surely_assign(type, name);
  scope_.places.push_back({type, name, Use::both});
}

void Loop::add_extreme(const std::string& name, bool is_min) {
  const Type* type = unit_.number_type();
  add_variable(type, name);
  const std::string entry = format("reduction(@0) @1 @2", {is_min ? "min" : "max", spelling(type), name});
  std::string partners;
  bool can_tell_the_last = false;
  while (dice_.one_in(2)) {
    if (partners.empty()) parameters_.push_back(entry);
    const bool is_slot = !slots_.empty() && dice_.one_in(2);
    const Type* partner_type = is_slot ? unit_.named("long") : unit_.any_type();
    const std::string partner = unit_.name("where");
    add_variable(partner_type, partner);
    can_tell_the_last |= partner_type->members.empty() && partner_type->bits > 8;
    parameters_.push_back(format("reduction(at @0) @1 @2", {name, partner_type->name, partner}));
    partners += format("@0 = @1;\n", {partner, is_slot ? slots_[0] : scope_.value(partner_type)});
  }
  if (partners.empty()) add_entry(entry);
  const char* form =
      !partners.empty()
          ? dice_.pick({"if (candidate @1 @0) {\n@0 = candidate;\n@3}\n",
                        can_tell_the_last ? "if (candidate @1= @0) {\n@3@0 = candidate;\n}\n"
                                          : "if (candidate @1 @0) {\n@3@0 = candidate;\n}\n"})
          : dice_.pick({"if (candidate @1 @0) @0 = candidate;\n", "@0 = std::@2(@0, candidate);\n",
                        "@0 = candidate @1 @0 ? candidate : @0;\n"});
  // Few different candidates, for the sake of ties.
  const char* candidate = dice_.one_in(2) ? "@1" : "(int)(@0 & 3)";
  scope_.updates.push_back(
      {type, format("{\nconst @0 candidate = @1;\n@2}\n",
                    {type->name, candidate,
                     format(form, {name, is_min ? "<" : ">", is_min ? "min" : "max", partners})})});
}

void Loop::add_reduction() {
  const std::string name = unit_.name("result");
  const std::string op =
      dice_.pick({"+", "+", "+", "*", "^", "&", "|", "&&", "||", "min", "min", "max", "max"});
  if (op == "min" || op == "max") return add_extreme(name, op == "min");
  const bool is_logical = op == "&&" || op == "||";
  const Type* type = is_logical               ? unit_.named("bool")
                     : op == "+" || op == "*" ? unit_.number_type()
                                              : unit_.integer_type();
  // A float's sum is exact while it is small, and a signed one must not overflow.
  if (type->name == "float" && largest_size_ > 5000) type = unit_.named("double");
  const bool must_stay_small = type->kind == Kind::real || (type->is_signed && type->bits >= 32);
  add_variable(type, name);
  if (must_stay_small && type->kind == Kind::integer) before_call_ += name + " /= 2;\n";
  add_entry(format("reduction(@0) @1 @2", {op, spelling(type), name}),
            is_logical ? format("reduction(@0) @1", {op, name}) : "");

  const char* operand = op == "+"    ? (must_stay_small ? "(int)(@0 % 4)" : "(std::size_t)@0")
                        : op == "*"  ? (must_stay_small ? "(@2 ? -1 : 1)" : "((std::size_t)@0 | 1)")
                        : op == "&"  ? "(@0 | ~0x11)"
                        : op == "|"  ? "(@0 & 0x101)"
                        : op == "^"  ? "@0"
                        : op == "&&" ? "(@0 % 61 != 7)"
                                     : "(@0 % 61 == 7)";
  const char* form = op == "+" ? dice_.pick({"@0 += @2;\n", "@0 -= @2;\n", "@0++;\n", "@0 = @2 + @0 - 1;\n"})
                     : op == "&&" ? dice_.pick({"@0 = @0 && @2;\n", "if (!@2) @0 = false;\n", "@0 &= @2;\n"})
                     : op == "||" ? dice_.pick({"@0 = @0 || @2;\n", "if (@2) @0 = true;\n", "@0 |= @2;\n"})
                                  : dice_.pick({"@0 @1= @2;\n", "@0 = @0 @1 @2;\n"});
  scope_.updates.push_back({type, format(form, {name, op, operand})});
}

}  // namespace generator
