#include "program.h"

#include <algorithm>

namespace faults {
namespace {

using generator::annotated_only;
using generator::join;

std::string element_type(int use) { return (use & integers) != 0 ? "int" : "E"; }
std::string viewed_type(int use) { return ((use & writes) != 0 ? "" : "const ") + element_type(use); }
std::string start_of(const View& view) { return format("@0_store + (@1)", {view.store, view.offset}); }

}  // namespace

Program::Program(int seed, bool is_faulty)
    : dice(seed),
      faulty(is_faulty),
      number_type(one_of("int", "int", "long", "unsigned", "float", "double", "short", "unsigned char")),
      has_pairs(dice.one_in(5)),
      parameters_{{"int", "n", "n"}, {"int", "k", "k"}} {}

Program::Store& Program::store_named(const std::string& name) {
  return *std::ranges::find(stores_, name, &Store::name);
}

void Program::store(const std::string& name, const std::string& size, int use) {
  const std::string element = element_type(use);
  std::string type = "std::vector<@0>";
  std::string declaration = "@0 @1_holder(@2);";
  if (dice.one_in(6)) {
    type = "std::unique_ptr<@0[]>";
    declaration = "@0 @1_holder(new @3[@2]);";
  } else if (dice.one_in(6)) {
    type = "std::array<@0, judge::capacity>";
    declaration = one_of("static @0 @1_holder;", "@0 @1_holder;");
  }
  stores_.push_back({name, size, format(type, {element})});
  set_up(format(declaration, {stores_.back().holder_type, name, size, element}));
  set_up(format("@0* const @1_store = &@1_holder[0];\nrun.fill(@1_store, @2);", {element, name, size}));
  records_ += format("run.record(@0_store, @1);\n", {name, size});
}

void Program::parameter(const std::string& type, const std::string& name, const std::string& argument) {
  parameters_.push_back({type, name, argument});
}

void Program::parameter_or_global(const std::string& type, const std::string& name,
                                  const std::string& argument) {
  if (dice.one_in(8)) {
    globals_ += format("@0 @1;\n", {type, name});
    set_up(format("@0 = @1;", {name, argument}));
  } else {
    parameter(type, name, argument);
  }
}

void Program::pointer(const View& view, const std::string& stated) {
  parameter_or_global(viewed_type(view.use) + "*", view.name, start_of(view));
  entries_.push_back(format("@0[@1]", {view.name, stated}));
}

void Program::view(const View& view) {
  const Store& whole = store_named(view.store);
  if (view.offset == "0" && view.size == whole.size && dice.one_in(2)) {
    parameter(((view.use & writes) != 0 ? "" : "const ") + whole.holder_type + "&", view.name,
              view.store + "_holder");
    if (whole.holder_type.starts_with("std::unique_ptr"))
      entries_.push_back(format("@0[@1]", {view.name, view.size}));
  } else if (dice.one_in(3)) {
    const std::string type = format("std::span<@0>", {viewed_type(view.use)});
    parameter_or_global(type, view.name, format("@0(@1, @2)", {type, start_of(view), view.size}));
  } else if ((view.use & irregular) != 0 || dice.one_in(2)) {
    pointer(view, view.size);
  } else {
    parameter_or_global(viewed_type(view.use) + "*", view.name, start_of(view));
    inferable_entries_.push_back(format("@0[@1]", {view.name, view.size}));
  }
}

void Program::array(const std::string& name, const std::string& size, int use) {
  store(name, size, use);
  view({name, name, "0", size, use});
}

void Program::indices(const std::string& name, const std::string& value, int use) {
  array(name, "n", use | integers);
  set_up(format("for (int j = 0; j < n; j++) @0_store[j] = @1;", {name, value}));
}

void Program::permutation(const std::string& name, int use) {
  indices(name, "j", use);
  set_up(format("run.shuffle(@0_store, n);", {name}));
}

void Program::variable(const std::string& name) {
  set_up(format("T @0 = 3;", {name}));
  parameter("T&", name, name);
  records_ += format("run.record(&@0, 1);\n", {name});
}

void Program::keep_resident(const std::string& store) {
  Store& kept = store_named(store);
  kept.is_resident = true;
  const bool is_container = kept.holder_type.starts_with("std::vector") && !dice.one_in(3);
  keepers_ += annotated_only(
      format(is_container ? "gpupp::resident keep_@0(@0_holder);" : "gpupp::resident keep_@0(@0_store, @1);",
             {store, kept.size}));
}

void Program::loop_with(const std::string& header, const std::vector<std::string>& counters,
                        const std::string& body) {
  header_ = header;
  counters_ = counters;
  body_ = body;
}

void Program::loop(const std::string& first, const std::string& end, const std::string& body) {
  std::string header;
  switch (dice.below(10)) {
    case 0:
    case 1:
      header = "for (@2 i = (@1) - 1; i >= @0; i--)";
      break;
    case 2:
      header = "for (int row = 0; row < (@1) / 4 + 1; row++)\nfor (int lane = 0; lane < 4; lane++)";
      body_start_ = format("const int i = row * 4 + lane;\nif (i < @0 || i >= @1) continue;\n", {first, end});
      break;
    case 3:
      header = "for (int twice = 2 * (@0); twice < 2 * (@1); twice += 2)";
      body_start_ = "const int i = twice / 2;\n";
      is_affine_ = false;
      break;
    case 4:  // Skipping iterations could skip the fault.
      header = faulty ? "for (@2 i = @0; i != @1; ++i)" : "for (@2 i = @0; i < @1; i += k)";
      break;
    case 5:
      header = "for (@2 i = @0; i <= (@1) - 1; i += 1)";
      break;
    default:
      counter_type_ = one_of("int", "int", "long", "std::size_t", "unsigned");
      header = "for (@2 i = @0; i < @1; i++)";
  }
  loop_with(format(header, {first, end, counter_type_}), {"i"}, body);
}

std::vector<std::string> Program::declarations() const {
  std::vector<std::string> list;
  list.reserve(parameters_.size());
  for (const Parameter& each : parameters_) list.push_back(each.type + " " + each.name);
  return list;
}

std::string Program::body_or_call(std::string& before_loop) {
  const std::string counters = join(counters_, ", ");
  const std::string typed_counters = counter_type_ + " " + join(counters_, ", " + counter_type_ + " ");
  std::string names;
  for (const Parameter& each : parameters_) names += each.name + ", ";
  switch (dice.below(7)) {
    case 0:
    case 1:
      globals_ += format("void step(@0, @1) {\n@2\n}\n", {join(declarations(), ", "), typed_counters, body_});
      return format("step(@0@1);", {names, counters});
    case 2:
      before_loop = format("const auto step = [&](@0) {\n@1\n};\n", {typed_counters, body_});
      return format("step(@0);", {counters});
    case 3:
      return format("[&] {\n@0\n}();", {body_});
    default:
      return body_;
  }
}

std::string Program::annotated_loop() {
  std::string before_loop;
  const std::string body = body_or_call(before_loop);
  if (!is_affine_) entries_.insert(entries_.end(), inferable_entries_.begin(), inferable_entries_.end());
  std::string annotation = dice.one_in(6) ? "optimized(0.5) " : "";
  if (header_.find('\n') != std::string::npos) annotation += "collapse(2) ";
  annotation += entries_.empty() ? "gpu" : "gpu<" + join(entries_, ", ") + ">";
  return format("@0@1@2 {\n@3@4\n}\n", {before_loop, annotated_only(annotation), header_, body_start_, body});
}

std::string Program::call_of(const std::string& loop) {
  std::vector<std::string> arguments;
  std::string locals;
  for (const auto& [type, name, argument] : parameters_) {
    arguments.push_back(argument);
    if (name != argument) locals += format("@0 @1 = @2;\n", {type, name, argument});
  }
  switch (dice.below(5)) {
    case 0:
      return locals + loop;
    case 1:
      globals_ += format("struct Job {\n@0;\nvoid work() {\n@1}\n};\n", {join(declarations(), ";\n"), loop});
      return format("Job{@0}.work();\n", {join(arguments, ", ")});
    case 2:
      globals_ += format("template <class T>\nvoid work(@0) {\n@1}\n", {join(declarations(), ", "), loop});
      return format("work<T>(@0);\n", {join(arguments, ", ")});
    default:
      globals_ += format("void work(@0) {\n@1}\n", {join(declarations(), ", "), loop});
      return format("work(@0);\n", {join(arguments, ", ")});
  }
}

std::string Program::text() {
  for (const Store& each : stores_)
    if (!each.is_resident && dice.one_in(10)) keep_resident(each.name);
  const std::string call = call_of(annotated_loop());
  const std::string whole = format(
      "using T = @0;\nusing E = @1;\n@2void program(judge::Run& run, int n, int k) {\n@3{\n@4"
      "for (int round = 0; round < @5; round++) {\n@6@7}\n}\n@8}\n",
      {number_type, has_pairs ? "judge::Pair<T>" : "T", globals_, set_up_, keepers_,
       between_rounds_.empty() ? 1 : 4, call, between_rounds_, records_});
  std::string text;
  for (const char letter : whole) text += letter != '$' ? std::string(1, letter) : has_pairs ? ".second" : "";
  return text;
}

}  // namespace faults
