// The function around the loop, and what only ordinary programs have: objects and pointers of unstated size.
#include "loop.h"

namespace generator {

void Loop::add_objects() {
  const std::string name = unit_.name("objects");
  before_call_ += format("std::vector<@0> @1;\nfor (int k = 0; k < n; k++) @1.emplace_back(run.draw());\n",
                         {scope_.class_name(), name});
  after_call_ += format("for (int k = 0; k < n; k++) run.record(\"@0\", k, @0[k].digest());\n", {name});
  const char* use = dice_.pick({" += @0;\n", ".turn(@0);\n", ".low = @0;\n"});
  scope_.updates.push_back({unit_.named("int"), format("@0[@1]", {name, dice_.pick(slots_)}) + use});
}

// These are no places, since random statements would give those any subscript.
void Loop::add_affine_pointers() {
  const Type* type = unit_.any_type();
  const auto add_pointer = [&] {
    std::string name = unit_.name("raw");
    add_store(type, name, "largest * widest + largest + widest + 3");
    before_call_ += format("@0* @1 = @1_store.data();\n", {type->name, name});
    return name;
  };
  const auto subscript = [&] {
    return format(dice_.pick({"@0", "@0 + 1", "2 * @0 + 1", "n - 1 - @0", "@0 * m", "@0 + m"}),
                  {dice_.pick(slots_)});
  };
  const std::string copy = unit_.name("v");
  body_start_ += format("@0 @1 = @2[@3];\n", {type->name, copy, add_pointer(), subscript()});
  scope_.places.push_back({type, copy, Use::both});
  const std::string target = add_pointer();
  scope_.updates.push_back({type, dice_.one_in(3)
                                      ? format("for (int k = 0; k < m; k++) @0[@1 * m + k] = @2;\n",
                                               {target, dice_.pick(slots_), "@1"})
                                      : format("@0[@1] = @2;\n", {target, subscript(), "@1"})});
}

// Each instantiation has a type, a number and a lambda of its own, or shares some of them with another.
void Loop::add_instantiations() {
  template_head_ = "template <class T, int K, class Mix>\n";
  more_parameters_ = ", Mix mixer";
  entry_ = "const unsigned salt = run.draw();\n";
  for (int count = dice_.between(2, 3); count > 0; count--) {
    entry_ += format(
        "@0call_loop<@1, @2>(run, @3);\n",
        {"@0", unit_.integer_type()->name, dice_.below(2),
         dice_.pick({"[](auto x) { return (unsigned)x * 3; }", "[](auto x) { return (unsigned)x + 11; }",
                     "[salt](unsigned x) { return x ^ salt; }", "[=](auto x) { return salt - (unsigned)x; }",
                     "[step = salt % 9](auto x) { return (unsigned)x >> step; }",
                     "std::bit_not<unsigned>()"})});
  }
  const std::string name = unit_.name("mixed");
  body_start_ += format("unsigned @0 = mixer((T)@1);\nif constexpr (K == 1) @0 += sizeof(T);\n",
                        {name, scope_.integer(1).text});
  scope_.places.insert(scope_.places.end(), 2, {unit_.named("unsigned"), name, Use::both});
  if (slots_.empty()) return;
  before_call_ += "std::vector<T> typed(n);\n";
  body_start_ += format("typed[@0] = @1;\n", {slots_[0], name});
  after_call_ += "harness::record(run, \"typed\", typed.data(), n);\n";
}

std::string Loop::with_surroundings(const std::string& statements) const {
  const std::string function = format("@0void call_loop(harness::Run& run@1) {\n@2}\n",
                                      {template_head_, more_parameters_, statements});
  return format(is_method_
                    ? "struct Owner {\n@0@1};\nvoid program(harness::Run& run) {\nOwner owner{};\n@2}\n"
                    : "@0@1void program(harness::Run& run) {\n@2}\n",
                {outer_variables_, function, format(entry_, {is_method_ ? "owner." : ""})});
}

}  // namespace generator
