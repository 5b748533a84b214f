// Compares the scanners with a matcher that takes no shortcut, on random patterns and subjects.
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <random>
#include <set>

#include "preproc/engine/scanner/balance.h"
#include "preproc/engine/scanner/parser.h"
#include "preproc/engine/scanner/scanner.h"

namespace gpupp::scanner {
namespace {

using Kind = Node::Kind;

std::string show(Extent extent) {
  return std::to_string(extent.begin) + "-" + std::to_string(extent.end) + " ";
}

// Plain backtracking with continuations. It knows only what the generator below writes.
class Reference {
 public:
  Reference(const Expression& expression, std::string_view subject)
      : expression_(expression), subject_(subject) {}

  // Each target, and its captures in sorted order.
  std::string scan() {
    std::string result;
    std::vector<Extent> accepted;
    for (std::size_t start = 0; start <= subject_.size(); ++start) {
      pruned_ = false;
      fence_ = unbounded;
      captures_.clear();
      if (!match(expression_.root, start, [](std::size_t) { return true; }) || pruned_) continue;
      start = target_.begin;
      const auto overlaps = [&](Extent other) {
        return other.begin < target_.end && target_.begin < other.end;
      };
      if (std::ranges::any_of(accepted, overlaps)) continue;
      accepted.push_back(target_);
      std::ranges::sort(captures_);
      result += "\n" + show(target_);
      for (const std::string& capture : captures_) result += capture;
    }
    return result;
  }

 private:
  using Next = std::function<bool(std::size_t)>;

  bool match_from(const Node& sequence, std::size_t index, std::size_t at, const Next& next) {
    if (index == sequence.children.size()) return next(at);
    return match(sequence.children[index], at,
                 [&](std::size_t end) { return match_from(sequence, index + 1, end, next); });
  }

  bool match_turns(const Node& repeat, std::size_t turns, std::size_t at, const Next& next) {
    const Node& body = repeat.children.front();
    const auto stop = [&] {
      return turns >= repeat.min && (body.kind != Kind::character || turns == 0 || at <= fence_) && next(at);
    };
    const auto go_on = [&] {
      return turns < repeat.max &&
             match(body, at, [&](std::size_t end) { return match_turns(repeat, turns + 1, end, next); });
    };
    return repeat.lazy ? stop() || go_on() : go_on() || stop();
  }

  bool close(const Node& node, Extent extent, const Next& next) {
    const Group& group = expression_.groups[node.group];
    const std::string_view text = subject_.substr(extent.begin, extent.size());
    if (group.test && balanced_stop(text, group.test->operands[1].text, false) + 1 != text.size())
      return false;
    if (&node == &expression_.target()) target_ = extent;
    if (group.name.empty()) return next(extent.end);
    captures_.push_back(group.name + show(extent));
    if (next(extent.end)) return true;
    captures_.pop_back();
    return false;
  }

  bool match(const Node& node, std::size_t at, const Next& next) {
    switch (node.kind) {
      case Kind::character:
        return at < subject_.size() && node.characters[subject_[at]] && next(at + 1);
      case Kind::sequence:
        return match_from(node, 0, at, next);
      case Kind::alternatives:
        return std::ranges::any_of(node.children, [&](const Node& child) { return match(child, at, next); });
      case Kind::group:
        return match(node.children.front(), at, [&](std::size_t end) {
          return close(node, {at, end}, next);
        });
      case Kind::repeat:
        return match_turns(node, 0, at, next);
      case Kind::prune:
        if (!next(at)) pruned_ = true;
        return true;
      case Kind::stop:
        fence_ = at;
        return next(at);
      default:
        return at == subject_.size() && next(at);
    }
  }

  const Expression& expression_;
  std::string_view subject_;
  Extent target_;
  std::vector<std::string> captures_;
  std::size_t fence_ = unbounded;
  bool pruned_ = false;
};

class Generator {
 public:
  std::string definition() {
    return "P => m() {\n" + (below(3) == 0 ? sequence(1) : "") + "\n@begin\n" + alternatives(2) + "\n@end\n" +
           (below(3) == 0 ? sequence(0) : "") + "\n}";
  }

  std::string subject() {
    std::string text;
    for (std::size_t length = below(13); length > 0; --length) text += pick({"a", "a", "b", ",", "(", ")"});
    return text;
  }

 private:
  std::size_t below(std::size_t bound) { return random_() % bound; }
  std::string pick(const std::vector<std::string>& choices) { return choices[below(choices.size())]; }
  std::string character() { return pick({"a", "b", ",", "\\)", ".", ".", "\\w", "[^b]"}); }
  std::string quantifier() { return pick({"*", "+", "?", "*?", "+?", "{1,3}", "{2,}", "{0,10}", "{1,11}?"}); }
  std::string suffix() {
    return pick({"", "->{A}", "->{B}", "?=>{Predicates.BAL($,',')}", "?=>{Predicates.BAL($,')b')}"});
  }

  // A repeated group is never empty: there PCRE2 alone decides what happens.
  std::string item(int depth) {
    const std::size_t choice = below(depth > 0 ? 20 : 11);
    if (choice < 1) return pick({"$", "(*PRUNE)", "(*STOP)"});
    if (choice < 11) return character() + (choice < 5 ? "" : quantifier());
    if (choice < 15) return "(" + alternatives(depth - 1) + ")" + suffix();
    return "((" + alternatives(depth - 1) + ")" + character() + ")" + suffix() + quantifier();
  }

  std::string sequence(int depth) { return item(depth) + (below(2) == 0 ? item(depth) : ""); }
  std::string alternatives(int depth) {
    return sequence(depth) + (below(3) == 0 ? "|" + sequence(depth) : "");
  }

  std::mt19937 random_{1};
};

std::string scan_for_real(const Pattern& pattern, std::string_view subject) {
  std::string result;
  for (const Match& match : scan({pattern}, subject)) {
    std::multiset<std::string> captures;
    for (const Capture& capture : match.captures) captures.insert(capture.name + show(capture.extent));
    result += "\n" + show(match.target);
    for (const std::string& capture : captures) result += capture;
  }
  return result;
}

TEST(Shortcuts, ChangeNoResult) {
  Generator generator;
  for (int patterns = 0; patterns < 1500; ++patterns) {
    const std::string text = generator.definition();
    const Definition definition = parse_definition(text);
    const Pattern pattern(text);
    for (int subjects = 0; subjects < 8; ++subjects) {
      const std::string subject = generator.subject();
      ASSERT_EQ(scan_for_real(pattern, subject), Reference(definition.expression, subject).scan())
          << text << "\non " << subject;
    }
  }
}

}  // namespace
}  // namespace gpupp::scanner
