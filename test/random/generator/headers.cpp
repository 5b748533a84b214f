#include "loop.h"

namespace generator {

void Loop::add_loop_variable(const Type* type, const std::string& name, bool is_declared_in_header) {
  if (!is_declared_in_header || dice_.one_in(2)) add_entry(format("@0 @1", {type->name, name}));
  if (!is_declared_in_header) after_call_ += format("harness::record(run, \"@0\", &@0);\n", {name});
  // Twice, since it is what makes iterations differ.
  scope_.places.insert(scope_.places.end(), 2, {type, name, Use::read});
}

void Loop::add_counted_header() {
  const Type* type = dice_.one_in(2) ? unit_.named("int") : unit_.integer_type();
  if (type->bits < 32 && largest_size_ > 100)
    type = unit_.named(dice_.pick({"unsigned", "long", "std::size_t"}));
  const char* form =
      dice_.one_in(3) ? "0; i < n; i++"
      : type->is_signed && dice_.one_in(2)
          ? dice_.pick({"n - 1; i >= 0; i--", "n - 1; i > -1; i -= m", "n - 1; i != -1; --i",
                        "n - 2; 1 <= i; i = i - 2", "0; i <= n - 1; ++i", "2; i < n - 2; i++",
                        "n - 1; i >= 0; i += -m"})
          : dice_.pick({"0; i != n; ++i", "m; i < n; i += m", "1; n > i; i = i + 3", "0; i + 2 < n; i++",
                        "n / 2; i < n; i++", "0; i < n * 0.5; i++", "0; (long)i < n; i += 2",
                        "0; i < std::min(n, 50); i++", "n - 1; i < (std::size_t)n; i--"});
  const bool declares = !dice_.one_in(4);
  if (!declares) before_call_ += type->name + " i = 9;\n";
  header_ = format("for (@0i = @1)", {declares ? type->name + " " : "", form});
  add_loop_variable(type, "i", declares);
  slots_ = {"i"};
  is_affine_ = true;
}

void Loop::add_captured_header() {
  const Type* type = unit_.named(dice_.pick({"int", "int", "long"}));
  slots_ = {"i"};
  if (dice_.one_in(2)) {
    const auto [start, condition] = dice_.pick<std::pair<const char*, const char*>>(
        {{"-1", "++i < n"}, {"n", "i-- > 0"}, {"-1", "(i += 1 + (i & 1)) < n"}, {"n", "(i -= m) >= 0"}});
    before_call_ += format("@0 i = @1;\n", {type->name, start});
    header_ = format("while (@0)", {condition});
    return add_loop_variable(type, "i", false);
  }
  if (dice_.one_in(2)) {
    header_ = format("for (@0 i = 0, other = n - 1; i < other; i++, other -= m)", {type->name});
    add_loop_variable(type, "other", true);
    slots_.emplace_back("other");
  } else {
    header_ =
        format(dice_.pick({"for (@0 i = 1; i < n; i *= 2)", "for (@0 i = 0; i * i < n; i++)",
                           "for (@0 i = 0; i < n; i += i % 3 + 1)", "for (@0 i = n / 2; i > 0; i /= 2)"}),
               {type->name});
  }
  add_loop_variable(type, "i", true);
}

void Loop::add_nest() {
  const Type* type = unit_.named(dice_.pick({"int", "int", "long"}));
  const auto level = [&](const char* name, const char* bound) {
    add_loop_variable(type, name, true);
    const char* form = dice_.one_in(2) ? "0; @1 < @2; @1++"
                                       : dice_.pick({"1; @1 < @2; @1++", "0; @1 < @2 - 1; @1++",
                                                     "@2 - 1; @1 >= 0; @1--", "0; @1 < @2; @1 += 2"});
    return format(std::string("for (@0 @1 = ") + form + ")", {type->name, name, bound});
  };
  nest_depth_ = dice_.one_in(4) ? 3 : 2;
  before_call_ += nest_depth_ == 3 ? "const int rows = n / m / 2;\n" : "const int rows = n / m;\n";
  add_entry("int rows");
  header_ =
      format("@0\n@1", {level("y", "rows"), level("x", dice_.one_in(5) ? "std::min<long>(y, m)" : "m")});
  slots_ = {"(y * m + x)", "(y * m + x)", "(x * rows + y)"};
  is_affine_ = header_.find("std::min") == std::string::npos;
  if (nest_depth_ == 2) return;
  header_ += "\n" + level("z", "2");
  slots_ = {"((y * m + x) * 2 + z)", "((z * rows + y) * m + x)"};
}

void Loop::add_range_for() {
  if (dice_.one_in(2)) {
    add_permutation("order");
    header_ = format("for (@0 i : order)", {dice_.pick({"int", "const int&", "auto"})});
    scope_.places.push_back({unit_.named("int"), "i", Use::read});
    slots_ = {"i"};
    return;
  }
  const Type* type = unit_.any_type();
  add_store(type, "items", "largest");
  before_call_ += format("std::span<@0> items(items_store.data(), n);\n", {type->name});
  if (dice_.one_in(2)) add_entry(format("_global std::span<@0> items", {type->name}));
  header_ = format("for (@0& item : items)", {dice_.one_in(2) ? "auto" : type->name});
  add_place({type, "item", dice_.pick({Use::both, Use::both, Use::write})});
}

void Loop::add_header() {
  switch (dice_.below(8)) {
    case 0:
      return add_captured_header();
    case 1:
    case 2:
      return add_nest();
    case 3:
      return add_range_for();
    default:
      return add_counted_header();
  }
}

}  // namespace generator
