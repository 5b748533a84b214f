// Writes an expression in PCRE2's syntax. PCRE2 does the backtracking; callouts keep the history of captures,
// run predicates, and cut off work that cannot succeed:
//  - A BAL-tested group can end in one place only, found when it opens. Nothing inside runs past that limit,
//    and a repeat at a fixed distance from the group's end goes straight to its place.
//  - A loop whose turns can be divided in several ways remembers where it has failed, which turns exponential
//    backtracking into polynomial.
#include "preproc/engine/scanner/translation.h"

#include <algorithm>

#include "preproc/engine/scanner/analysis.h"
#include "preproc/engine/scanner/encoding.h"
#include "preproc/engine/scanner/scanner.h"

namespace gpupp::scanner {
namespace {

using Action = Callout::Action;
using Kind = Node::Kind;

// PCRE2 copies a counted group out, and its compiled form is limited to 64 KiB.
constexpr std::size_t max_copies = 8;
constexpr std::size_t max_regex_bytes = 1 << 20;

// What is known about the surroundings of a node.
struct Place {
  bool bounded = false;
  std::size_t tail = none;  // The distance from the node's end to the limit, if it is fixed.
  bool before_text_end = false;
  bool may_remember = false;
  bool in_lookaround = false;
};

std::string spell_byte(std::size_t c) {
  if (is_word_character(static_cast<char>(c))) return {static_cast<char>(c)};
  constexpr std::string_view digits = "0123456789abcdef";
  return {'\\', 'x', digits[c / 16], digits[c % 16]};
}

std::string spell_characters(const CharacterSet& characters) {
  if (characters.all()) return ".";
  if (characters.none()) return "[^\\x00-\\xff]";
  std::string ranges;
  for (std::size_t low = 0; low < characters.size(); ++low) {
    if (!characters[low]) continue;
    if (characters.count() == 1) return spell_byte(low);
    ranges += spell_byte(low) + '-';
    while (low + 1 < characters.size() && characters[low + 1]) ++low;
    ranges += spell_byte(low);
  }
  return '[' + ranges + ']';
}

std::string spell_counts(std::size_t min, std::size_t max) {
  return '{' + std::to_string(min) + ',' + (max == unbounded ? "" : std::to_string(max)) + '}';
}

std::string cluster(const std::string& regex) { return "(?:" + regex + ')'; }

// Whether a repeat of these could run on through the whole text.
bool is_wide(const CharacterSet& characters) { return characters.count() > characters.size() / 2; }

class Translator {
 public:
  explicit Translator(const Definition& definition)
      : definition_(definition),
        expression_(definition.expression),
        fenced_(sets_fence(expression_.root, expression_)) {}

  Translation run() {
    undo_ = "(?:|" + callout({.action = Action::undo}) + "(*FAIL))";
    translation_.regex = spell(expression_.root, {.may_remember = !reads_captures(expression_)});
    return std::move(translation_);
  }

 private:
  std::string callout(const Callout& callout) {
    translation_.callouts.push_back(callout);
    return "(?C{" + std::to_string(translation_.callouts.size() - 1) + "})";
  }

  std::string undoable(const Callout& action) { return callout(action) + undo_; }

  std::string spell_sequence(const Node& sequence, Place place) {
    std::vector<std::string> items(sequence.children.size());
    for (std::size_t i = items.size(); i-- > 0;) {
      const Node& item = sequence.children[i];
      items[i] = spell(item, place);
      const Length length = length_of(item);
      place.tail = length.min == length.max ? add_lengths(place.tail, length.min) : none;
      place.before_text_end = item.kind == Kind::assertion && item.spelling == "\\z";
    }
    std::string regex;
    for (const std::string& item : items) regex += item;
    return regex;
  }

  std::string spell_alternatives(const Node& alternatives, const Place& place) {
    std::string regex;
    for (const Node& child : alternatives.children) regex += spell(child, place) + '|';
    regex.pop_back();
    return cluster(regex);
  }

  std::string spell_group(const Node& node, Place place) {
    const Group& group = expression_.groups[node.group];
    Callout mark{.group = node.group, .bounding_call = bounding_call(node, expression_)};
    if (mark.bounding_call != nullptr) {
      mark.max = length_of(node).max;
      place.bounded = true;
      place.tail = 0;
    }
    if (group.test) place.before_text_end = false;
    std::string regex = spell(node.children.front(), place);
    if (group.referenced) regex = "(?<g" + std::to_string(node.group) + '>' + regex + ')';
    if (&node == &expression_.target())
      return "(?<" + std::string(Translation::target_name) + '>' + regex + ')';
    if (!group.test && group.name.empty()) return regex;
    mark.action = Action::open_group;
    regex = undoable(mark) + regex;
    mark.action = Action::close_group;
    return regex + undoable(mark);
  }

  // A callout cannot move the position, so it meters out strides of decreasing length.
  std::string spell_jump(const Node& repeat, const std::string& character, std::size_t tail) {
    std::string regex =
        callout({.action = Action::jump_possible, .min = repeat.min, .max = repeat.max, .tail = tail});
    for (const std::size_t stride : {512, 64, 8, 1}) {
      if (stride > repeat.max) continue;
      regex += cluster(callout({.action = Action::jump_stride, .min = stride, .tail = tail}) + character +
                       spell_counts(stride, stride)) +
               "*+";
    }
    return regex + callout({.action = Action::jump_done, .tail = tail});
  }

  std::string spell_run(const Node& repeat, std::size_t min, const Place& place) {
    const CharacterSet& characters = repeat.children.front().characters;
    const std::string character = spell_characters(characters);
    const std::string greed = place.before_text_end ? "+" : repeat.lazy ? "?" : "";
    if (repeat.max != unbounded) return character + spell_counts(min, repeat.max) + greed;
    if (place.bounded && is_wide(characters))
      return character + spell_counts(min, min) +
             cluster(callout({.action = Action::before_limit}) + character) + '*' + greed;
    return callout({.action = Action::tick}) + character + spell_counts(min, unbounded) + greed;
  }

  std::string spell_character_repeat(const Node& repeat, const Place& place) {
    if (place.tail != none)
      return spell_jump(repeat, spell_characters(repeat.children.front().characters), place.tail);
    if (!fenced_ || place.in_lookaround || repeat.max == 0) return spell_run(repeat, repeat.min, place);
    // Taking nothing is allowed even beyond the fence.
    std::string run = spell_run(repeat, std::max<std::size_t>(repeat.min, 1), place) +
                      callout({.action = Action::within_fence});
    if (repeat.min > 0) return run;
    return cluster(repeat.lazy ? '|' + run : run + '|');
  }

  std::string spell_group_repeat(const Node& repeat, Place place) {
    const Node& body = repeat.children.front();
    const bool loops = repeat.max == unbounded && repeat.min <= 1;
    if (repeat.max > 1) place.tail = none;
    place.before_text_end = false;
    // In a counted repeat, what can follow a position depends on the turn.
    place.may_remember = place.may_remember && (loops || repeat.max <= 1);
    std::string turn = spell(body, place);
    const std::string greed = repeat.lazy ? "?" : "";
    if (repeat.max != unbounded && repeat.max - repeat.min > max_copies && !place.in_lookaround)
      return (repeat.min == 0 ? "" : cluster(turn) + spell_counts(repeat.min, repeat.min)) +
             undoable({.action = Action::open_count}) +
             cluster(undoable({.action = Action::count_turn, .max = repeat.max - repeat.min}) + turn) + '*' +
             greed + undoable({.action = Action::close_count});
    if (loops && place.may_remember && is_ambiguous(body))
      turn = undoable({.action = Action::checkpoint}) + turn;
    else if (loops && place.bounded && length_of(body).min > 0 && is_wide(first_characters(body)))
      turn = callout({.action = Action::before_limit}) + turn;
    return cluster(turn) + spell_counts(repeat.min, repeat.max) + greed;
  }

  std::string spell_unchecked(const Node& node, const Place& place) {
    switch (node.kind) {
      case Kind::character:
        return spell_characters(node.characters);
      case Kind::sequence:
        return spell_sequence(node, place);
      case Kind::alternatives:
        return spell_alternatives(node, place);
      case Kind::group:
        return spell_group(node, place);
      case Kind::repeat:
        return node.children.front().kind == Kind::character ? spell_character_repeat(node, place)
                                                             : spell_group_repeat(node, place);
      case Kind::lookaround:
        return node.spelling + spell(node.children.front(), {.in_lookaround = true}) + ')';
      case Kind::backreference:
        return (node.caseless ? "(?i:\\k<g" : "(?:\\k<g") + std::to_string(node.group) + ">)";
      case Kind::prune:
        return "(*PRUNE)";
      case Kind::stop:
        return callout({.action = Action::set_fence});
      case Kind::assertion:
        break;
    }
    return node.spelling;
  }

  std::string spell(const Node& node, const Place& place) {
    std::string regex = spell_unchecked(node, place);
    if (regex.size() > max_regex_bytes)
      throw PatternError(definition_.body_offset, "the pattern is too large");
    return regex;
  }

  const Definition& definition_;
  const Expression& expression_;
  bool fenced_;
  std::string undo_;
  Translation translation_;
};

}  // namespace

Translation translate(const Definition& definition) { return Translator(definition).run(); }

}  // namespace gpupp::scanner
