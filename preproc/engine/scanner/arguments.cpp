#include "preproc/engine/scanner/arguments.h"

#include <array>
#include <random>

namespace gpupp::scanner {
namespace {

Value atom(std::string text) {
  Value value;
  value.text = std::move(text);
  return value;
}

Value list(std::vector<Value> items) {
  Value value;
  value.kind = Value::Kind::list;
  value.items = std::move(items);
  return value;
}

Value extent(Extent extent) {
  Value value;
  value.kind = Value::Kind::extent;
  value.extent = extent;
  return value;
}

// One walk down the tree. Bit i of `awaited[d]` says that step i of the path may match an element at depth d.
std::vector<const Capture*> select(const std::vector<PathStep>& path, const std::vector<Capture>& tree) {
  std::vector<const Capture*> selected;
  std::vector<std::uint64_t> awaited = {1};
  for (const Capture& capture : tree) {
    awaited.resize(capture.depth + 1);
    std::uint64_t below = 0;
    for (std::size_t step = 0; step < path.size(); ++step) {
      const std::uint64_t bit = awaited.back() & (std::uint64_t{1} << step);
      if (path[step].any_depth) below |= bit;
      if (path[step].name == capture.name) below |= bit << 1;
    }
    if (below >> path.size() != 0) selected.push_back(&capture);
    awaited.push_back(below);
  }
  return selected;
}

class Evaluator {
 public:
  Evaluator(const Match& match, std::uint64_t seed) : match_(match), seed_(seed) {}

  std::vector<Value> evaluate(const std::vector<Argument>& arguments) {
    std::vector<Value> values;
    values.reserve(arguments.size());
    for (const Argument& argument : arguments) values.push_back(evaluate(argument));
    return values;
  }

 private:
  Value evaluate(const Argument& argument) {
    switch (argument.kind) {
      case Argument::Kind::atom:
        return atom(argument.text);
      case Argument::Kind::list:
        return list(evaluate(argument.items));
      case Argument::Kind::gid:
        return atom(std::to_string(match_.gid));
      case Argument::Kind::random_id:
        return atom(random_id());
      case Argument::Kind::target_extent:
        return extent(match_.target);
      case Argument::Kind::values:
      case Argument::Kind::extents:
        break;
    }
    std::vector<Value> values;
    for (const Capture* capture : select(argument.path, match_.captures))
      values.push_back(argument.kind == Argument::Kind::values ? atom(capture->text)
                                                               : extent(capture->extent));
    if (values.empty()) return atom("");
    return values.size() == 1 ? std::move(values.front()) : list(std::move(values));
  }

  // The standard fixes the output of seed_seq, so the letters are the same with any library.
  std::string random_id() {
    std::seed_seq generator{seed_, seed_ >> 32, std::uint64_t{match_.gid}, ids_made_++};
    std::array<std::uint32_t, 8> draws{};
    generator.generate(draws.begin(), draws.end());
    std::string id;
    for (const std::uint32_t draw : draws) id += static_cast<char>('a' + draw % 26);
    return id;
  }

  const Match& match_;
  std::uint64_t seed_;
  std::uint64_t ids_made_ = 0;
};

}  // namespace

std::vector<Value> evaluate_arguments(const std::vector<Argument>& arguments, const Match& match,
                                      std::uint64_t seed) {
  return Evaluator(match, seed).evaluate(arguments);
}

std::string quoted_atom(std::string_view encoded) {
  std::string quoted = "'";
  for (const char c : encoded) quoted.append(c == '\'' ? 2 : 1, c);
  return quoted + '\'';
}

std::string format_captures(const std::vector<Capture>& captures, std::size_t indent) {
  std::string lines;
  for (const Capture& capture : captures)
    lines += std::string(indent + 2 * capture.depth, ' ') + capture.name + " = " + quoted_atom(capture.text) +
             '\n';
  return lines;
}

}  // namespace gpupp::scanner
