#include "loop.h"

#include <algorithm>

namespace generator {

// A size comes several times in a row, since balancing orders a call by the ones before it.
void Loop::choose_sizes() {
  const int usual = dice_.one_in(50)  ? 70001
                    : dice_.one_in(8) ? dice_.between(2048, 4200)
                    : dice_.one_in(2) ? dice_.between(5, 100)
                                      : dice_.pick({127, 128, 255, 257, 513, 777});
  const auto other = [&] { return dice_.pick({0, 1, 2, 3, usual / 2, usual - 1, usual - usual / 7}); };
  for (const int size : {other(), usual, usual, usual, other(), other(), usual})
    sizes_.push_back(std::to_string(size));
  largest_size_ = usual;
  unit_.is_short = usual <= 128;
}

std::string Loop::spelling(const Type* type) const { return type == template_type_ ? "T" : type->name; }

// `ordinary` is what gpupp cannot find out, if anything.
void Loop::add_entry(const std::string& typed, const std::string& ordinary) {
  if (!unit_.is_ordinary || (!shuns_list_ && dice_.one_in(12))) {
    parameters_.push_back(typed);
  } else if (!ordinary.empty()) {
    parameters_.push_back(ordinary);
  }
}

std::string Loop::annotation() {
  for (std::size_t k = 1; k < parameters_.size(); k++)
    std::swap(parameters_[k], parameters_[dice_.below(k + 1)]);
  const std::string list = parameters_.empty() ? "gpu" : "gpu<" + join(parameters_, ", ") + ">";
  const std::string collapse = nest_depth_ > 1 ? format("collapse(@0) ", {nest_depth_}) : "";
  const char* split =
      dice_.pick({"", "optimized(auto) ", "optimized(auto, run.share()) ", "optimized(run.share()) ",
                  "optimized(run.share()) ", "optimized(run.share()) "});
  if (unit_.is_ordinary && !dice_.one_in(4))
    return annotated_only((dice_.one_in(2) ? split : "") + collapse + list);
  return annotated_only(
             format("@0@1vectorized(NULL, @2@3)",
                    {split, collapse, dice_.one_in(5) ? "calls % 3 != 0, " : "", dice_.pick({1, 7, 1024})})) +
         annotated_only(list);
}

std::string Loop::body() {
  std::string text = body_start_ + twin_only("iteration++;");
  text += scope_.statements(dice_.below(2), 2);
  for (const Place& output : outputs_)
    if (!dice_.one_in(6)) text += scope_.nearly_assign(output);
  text += scope_.statements(dice_.below(4), 2);
  for (const Update& update : scope_.updates) text += scope_.update(update);
  return text;
}

std::string Loop::write() {
  choose_sizes();
  if (!unit_.is_ordinary && dice_.one_in(4)) template_type_ = unit_.number_type();
  is_method_ = unit_.is_ordinary && dice_.one_in(3);
  shuns_list_ = unit_.is_ordinary && dice_.one_in(2);
  add_entry("int n");
  add_entry("int m");
  scope_.places = {{unit_.named("int"), "m", Use::read}};
  scope_.escapes = {"continue;"};
  add_header();
  for (int count = dice_.between(1, 2); count > 0; count--) add_input();
  for (int count = dice_.below(3); count > 0; count--) add_value();
  if (dice_.one_in(4)) add_table();
  if (dice_.one_in(4)) add_scratch();
  for (int count = dice_.pick({0, 0, 1, 2}); count > 0; count--) add_reduction();
  for (int count = dice_.between(1, 3); count > 0; count--) add_output();
  if (!shuns_list_ && !slots_.empty() && dice_.one_in(4)) add_aliases();
  if (dice_.one_in(8)) add_atomic();
  if (!shuns_list_ && dice_.one_in(4)) add_pivot();
  if (unit_.is_ordinary) {
    if (!slots_.empty() && dice_.one_in(3)) add_objects();
    if (is_affine_ && dice_.one_in(2)) add_affine_pointers();
    if (dice_.one_in(4)) add_instantiations();
  }

  std::string loop = format("@0@1 {\n@2}\n", {annotation(), header_, body()});
  if (dice_.one_in(6)) loop = "[&] {\n" + loop + "}();\n";
  const std::string calls = format(
      "for (const int n : {@0}) {\nrun.begin_call(n);\ncalls++;\nconst int m = 1 + (calls + 1) / 3 % "
      "widest;\n"
      "@1@2@3@4}\n",
      {join(sizes_, ", "), before_call_, twin_only("long iteration = 0;"), loop, after_call_});
  if (template_type_ != nullptr) {
    template_head_ = "template <class T>\n";
    entry_ = "call_loop<" + template_type_->name + ">(run);\n";
  }
  const std::string functions =
      unit_.host_only +
      with_surroundings(format("constexpr int largest = @0, widest = 5;\nint calls = @1;\n@2{\n@3@4}\n@5",
                               {largest_size_, dice_.below(15), stores_, residents_, calls, after_calls_}));
  if (unit_.is_ordinary) return unit_.common + functions;
  return annotated_only("#pragma plan common begin") + unit_.common +
         annotated_only("#pragma plan common end") + functions;
}

}  // namespace generator
