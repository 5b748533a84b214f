// Array parameters. A size is a pattern in which @0 stands for n.
#include "loop.h"

namespace generator {

// The host refills it between calls, so what a device kept from an earlier call is wrong.
void Loop::add_store(const Type* type, const std::string& name, const std::string& size) {
  stores_ += format("harness::Store<@0> @1_store(run, \"@1\", @2);\n", {type->name, name, size});
  if (!dice_.one_in(5)) {
    after_call_ += format("@0_store.record();\n@0_store.refill();\n", {name});
    return;
  }
  residents_ +=
      annotated_only(format(dice_.pick({"gpupp::resident @0_keeper(@0_store.data() - 2, @1 + 4);",
                                        "gpupp::resident @0_keeper(@0_store.data(), @1);",
                                        "gpupp::resident @0_keeper(@0_store.data() + 1, (@1) / 2 + 1);"}),
                            {name, size}));
  after_call_ += format(
      "if (run.flip()) {\n@1@0_store.record();\nif (run.flip()) {\n@0_store.refill();\n@2}\n}\n",
      {name, annotated_only(name + "_keeper.to_host();"), annotated_only(name + "_keeper.to_device();")});
  after_calls_ += name + "_store.record();\n";
}

std::string Loop::add_array(const Type* type, const std::string& size, bool is_const, bool may_be_copy) {
  std::string name = unit_.name("a");
  const std::string now = format(size, {"n", "m"});
  const char* declaration = "@0* @1 = @1_store.data();\n";
  const char* parameter = "_global @3@0 @1[@2]";
  const char* size_entry = "@0[@1]";
  if (may_be_copy && type->kind != Kind::boolean && dice_.one_in(shuns_list_ ? 2 : 5)) {
    size_entry = "";
    declaration = "std::vector<@0> @1(@2);\nharness::fill(run, @1.data(), @1.size());\n";
    parameter = dice_.pick({parameter, "_global @3@0 @1[]", "_global @3std::vector<@0> @1"});
    after_call_ += format("harness::record(run, \"@0\", @0.data(), @0.size());\n", {name});
  } else {
    add_store(type, name, format(size, {"largest", "widest"}));
    if (shuns_list_ || dice_.one_in(5)) {
      size_entry = "";
      declaration = "std::span<@3@0> @1(@1_store.data(), @2);\n";
      parameter = dice_.pick({parameter, "_global @3@0 @1[]", "_global std::span<@3@0> @1"});
    }
  }
  before_call_ += format(declaration, {type->name, name, now, is_const ? "const " : ""});
  add_entry(format(parameter, {spelling(type), name, now, is_const ? "const " : ""}),
            format(size_entry, {name, now}));
  return name;
}

void Loop::add_permutation(const std::string& name) {
  before_call_ += format("std::vector<int> @0(n);\nharness::shuffle(run, @0.data(), n);\n", {name});
}

void Loop::add_place(const Place& place) {
  scope_.places.push_back(place);
  scope_.places.back().is_global = true;
  if (place.use != Use::read) outputs_.push_back(scope_.places.back());
}

void Loop::add_input() {
  const Type* type = unit_.any_type();
  const std::string name = add_array(type, "@0 + 2", dice_.one_in(2));
  if (slots_.empty() || dice_.one_in(3)) return add_place({type, name + "[@0]", Use::read, "(n + 2)", false});
  const std::string slot = dice_.pick(slots_);
  if (dice_.one_in(3)) return add_place({type, name + "[" + slot + " + @0]", Use::read, "3"});
  add_place(
      {type, format(dice_.pick({"@0[@1]", "@0[@1]", "@0[@1 + 2]", "@0[n - @1]"}), {name, slot}), Use::read});
}

void Loop::add_table() {
  const Type* type = unit_.integer_type();
  const std::string name = unit_.name("table");
  if (dice_.one_in(2)) {
    unit_.common +=
        format("@0 @1 @2[] = {@3, @4, (@1)-@5};\n", {dice_.pick({"const", "constexpr"}), type->name, name,
                                                     dice_.below(99), dice_.below(99), dice_.below(99)});
    scope_.places.push_back({type, name + "[@0]", Use::read, "3"});
    return;
  }
  const bool is_plain = dice_.one_in(2);
  before_call_ += format(is_plain ? "@0 @1[3];\n" : "std::array<@0, 3> @1;\n", {type->name, name});
  before_call_ += format("harness::fill(run, &@0[0], 3);\n", {name});
  add_entry(
      format(is_plain ? "_global const @0 @1[]" : "_global const std::array<@0, 3> @1", {type->name, name}));
  add_place({type, name + "[@0]", Use::read, "3"});
}

void Loop::add_rows(const Type* type, Use use) {
  const std::string slot = dice_.pick(slots_);
  if (!shuns_list_ && dice_.one_in(3)) {
    const std::string name = unit_.name("a");
    add_store(type, name, "largest * widest");
    before_call_ +=
        format("auto* @1 = reinterpret_cast<@0(*)[@2]>(@1_store.data());\n", {type->name, name, unit_.width});
    add_entry(format("_global @0 @1[n][@2]", {spelling(type), name, unit_.width}), name + "[n]");
    return add_place({type, name + "[" + slot + "][@0]", use, unit_.width});
  }
  const std::string name = add_array(type, "@0 * (@1 + 1)", false);
  const int choice = dice_.below(6);
  if (choice == 0) return add_place({type, name + "[(@0) * n + " + slot + "]", use, "m", false});
  const char* row = choice == 1 ? " * (m + 1)" : choice == 2 ? " * m + 1" : " * m";
  add_place({type, name + "[" + slot + row + " + @0]", use, "m"});
}

void Loop::add_output() {
  if (shuns_list_ && slots_.empty()) return;
  if (!shuns_list_ && (slots_.empty() || dice_.one_in(5))) return add_local();
  const Type* type = unit_.any_type();
  const Use use = dice_.pick({Use::write, Use::both});
  if (dice_.one_in(3)) return add_rows(type, use);
  const std::string slot = dice_.pick(slots_);
  const int choice = dice_.below(10);
  if (choice == 0) {
    const std::string order = unit_.name("order");
    add_permutation(order);
    add_entry(format("_global const int @0[]", {order}));
    add_place({type, format("@0[@1[@2]]", {add_array(type, "@0", false), order, slot}), use});
  } else if (choice == 1) {
    const std::string name = add_array(type, "2 * @0", false);
    add_place({type, format("@0[2 * @1]", {name, slot}), use});
    add_place({type, name + "[2 * @0 + 1]", Use::read, "n", false});
  } else if (choice < 5) {
    add_place({type,
               format(dice_.pick({"@0[@1 + 1]", "@0[n - 1 - @1]", "@0[@1 + m]", "@0[@1]"}),
                      {add_array(type, "@0 + @1", false), slot}),
               use});
  } else {
    add_place({type, format("@0[@1]", {add_array(type, "@0", false), slot}), use});
  }
}

void Loop::add_local() {
  const Type* type = unit_.any_type();
  const std::string name = unit_.name("own");
  const std::string length = dice_.pick({"1", "m", unit_.width.c_str()});
  const Use use = dice_.pick({Use::write, Use::both});
  add_store(type, name, "largest * widest");
  before_call_ += annotated_only(format("@0* @1 = @1_store.data();", {type->name, name}));
  body_start_ += twin_only(format("@0* @1 = @1_store.data() + iteration * @2;", {type->name, name, length}));
  parameters_.push_back(
      format(length == "1" ? "_local @0* @1" : "_local @0 @1[@2]", {spelling(type), name, length}));
  add_place(length == "1" ? Place{type, "(*" + name + ")", use} : Place{type, name + "[@0]", use, length});
}

// A second parameter that overlaps the first.
void Loop::add_aliases() {
  const Type* type = unit_.any_type();
  const std::string slot = dice_.pick(slots_);
  const std::string first = add_array(type, "2 * @0 + 1", false, false);
  const std::string second = unit_.name("alias");
  const Use use = dice_.pick({Use::read, Use::write, Use::both});
  const char* constness = use == Use::read && dice_.one_in(2) ? "const " : "";
  if (type->kind == Kind::integer && dice_.one_in(4)) {
    const std::string bytes = std::to_string(type->bits / 8);
    before_call_ +=
        format("auto* @0 = reinterpret_cast<unsigned char*>(@1_store.data());\n", {second, first});
    add_entry(format("_global @0unsigned char @1[n * @2]", {constness, second, bytes}),
              format("@0[n * @1]", {second, bytes}));
    add_place({type, format("@0[@1]", {first, slot}), dice_.pick({Use::write, Use::both})});
    add_place({unit_.named("unsigned char"), second + "[" + slot + " * " + bytes + " + @0]", use, bytes});
    return;
  }
  // Where the second starts, and what the first adds to its index: one element by two names, or two elements.
  const auto [start, shift] = dice_.pick<std::pair<const char*, const char*>>(
      {{"0", ""}, {"0", ""}, {"1", " + 1"}, {"n", ""}, {"0", " + n"}});
  before_call_ += format("@0* @1 = @2_store.data() + @3;\n", {type->name, second, first, start});
  add_entry(format("_global @0@1 @2[n]", {constness, spelling(type), second}), second + "[0:n]");
  add_place({type, format("@0[@1@2]", {first, slot, shift}), dice_.pick({Use::read, Use::write, Use::both})});
  add_place({type, format("@0[@1]", {second, slot}), use});
}

void Loop::add_atomic() {
  const Type* type =
      unit_.named(dice_.pick({"int", "unsigned", "long", "unsigned long long", "float", "double"}));
  const bool adds = dice_.one_in(2) && type->name != "float";
  const bool is_single = dice_.one_in(4);
  const std::string name = is_single ? unit_.name("total") : add_array(type, "5", false);
  if (is_single) {
    add_store(type, name, "1");
    before_call_ += format("@0* @1 = @1_store.data();\n", {type->name, name});
    add_entry(format("_global @0* @1", {type->name, name}));
  }
  const std::string operation = adds ? "add" : dice_.pick({"min", "max"});
  const std::string target = is_single ? "*" + name : name + "[(unsigned)@0 % 5]";
  const std::string operand = "(" + type->name + ")@1";
  scope_.updates.push_back(
      {type, annotated_only(format("gpupp::atomic_@0(@1, @2);", {operation, target, operand})) +
                 twin_only(format("harness::@0(@1, @2);", {operation, target, operand}))});
}

void Loop::add_pivot() {
  const Type* type = unit_.number_type();
  add_store(type, "cost", "largest");
  before_call_ += type->name + "* cost = cost_store.data();\n";
  parameters_.push_back(format("_pivot @0 cost[n]", {spelling(type)}));
  if (slots_.empty() || dice_.one_in(3)) return;
  add_place({type, format("cost[@0]", {dice_.pick(slots_)}), dice_.pick({Use::read, Use::write, Use::both})});
}

}  // namespace generator
