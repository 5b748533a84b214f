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
}

std::string Loop::spelling(const Type* type) const { return type == template_type_ ? "T" : type->name; }

std::string Loop::annotation() {
  for (std::size_t k = 1; k < parameters_.size(); k++)
    std::swap(parameters_[k], parameters_[dice_.below(k + 1)]);
  const char* split =
      dice_.pick({"", "optimized(auto) ", "optimized(auto, run.share()) ", "optimized(run.share()) ",
                  "optimized(run.share()) ", "optimized(run.share()) "});
  return annotated_only(format("@0@1vectorized(NULL, @2@3)",
                               {split, nest_depth_ > 1 ? format("collapse(@0) ", {nest_depth_}) : "",
                                dice_.one_in(5) ? "calls % 3 != 0, " : "", dice_.pick({1, 7, 1024})})) +
         annotated_only("gpu<" + join(parameters_, ", ") + ">");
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
  if (dice_.one_in(4)) template_type_ = unit_.number_type();
  parameters_ = {"int n", "int m"};
  scope_.places = {{unit_.named("int"), "m", Use::read}};
  scope_.escapes = {"continue;"};
  add_header();
  for (int count = dice_.between(1, 2); count > 0; count--) add_input();
  for (int count = dice_.below(3); count > 0; count--) add_value();
  if (dice_.one_in(4)) add_table();
  if (dice_.one_in(4)) add_scratch();
  for (int count = dice_.pick({0, 0, 1, 2}); count > 0; count--) add_reduction();
  for (int count = dice_.between(1, 3); count > 0; count--) add_output();
  if (!slots_.empty() && dice_.one_in(4)) add_aliases();
  if (dice_.one_in(8)) add_atomic();
  if (dice_.one_in(4)) add_pivot();

  std::string loop = format("@0@1 {\n@2}\n", {annotation(), header_, body()});
  if (dice_.one_in(6)) loop = "[&] {\n" + loop + "}();\n";
  const std::string calls = format(
      "for (const int n : {@0}) {\nrun.begin_call(n);\ncalls++;\nconst int m = 1 + (calls + 1) / 3 % "
      "widest;\n"
      "@1@2@3@4}\n",
      {join(sizes_, ", "), before_call_, twin_only("long iteration = 0;"), loop, after_call_});
  const std::string function = format(
      "@0void call_loop(harness::Run& run) {\nconstexpr int largest = @1, widest = 5;\nint calls = @2;\n"
      "@3{\n@4@5}\n@6}\nvoid program(harness::Run& run) { call_loop@7(run); }\n",
      {template_type_ != nullptr ? "template <class T>\n" : "", largest_size_, dice_.below(15), stores_,
       residents_, calls, after_calls_, template_type_ != nullptr ? "<" + template_type_->name + ">" : ""});
  return annotated_only("#pragma plan common begin") + unit_.common +
         annotated_only("#pragma plan common end") + unit_.host_only + function;
}

}  // namespace generator
