// Two accesses meet if the difference of their addresses, a sum of bounded integers with coefficients, can
// lie in a small interval. The search fixes the term with the largest coefficient first. In a loop over a
// grid the other terms leave it one or two values, so it ends at once; where it does not, a budget ends it.
#include "runtime/footprint/meeting.h"

#include <algorithm>
#include <numeric>

namespace gpupp::detail {
namespace {

/// Asks whether a sum of terms can be from `low` to `high`.
class Equation {
 public:
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): only the terms in use are set, for speed.
  Equation(Count low, Count high) : low_(low), high_(high) {}

  /// Adds `factor * x` for x from `first` to `last`.
  void add(Count factor, Count first, Count last) {
    is_empty_ |= first > last;
    if (is_empty_ || factor == 0) return;
    const Count least = factor * (factor > 0 ? first : last);
    low_ -= least;
    high_ -= least;
    if (first == last) return;
    const Term term{std::max(factor, -factor), last - first, 0, 0};
    auto* const end = terms_.begin() + size_;
    auto* const place =
        std::find_if(terms_.begin(), end, [&](const Term& other) { return other.factor <= term.factor; });
    if (place != end && place->factor == term.factor) {
      place->most += term.most;
    } else {
      std::copy_backward(place, end, end + 1);
      *place = term;
      ++size_;
    }
  }

  /// True also if the budget runs out.
  bool may_hold() {
    if (is_empty_) return false;
    terms_[size_] = {0, 0, 0, 0};
    for (std::size_t at = size_; at-- > 0;) {
      Term& term = terms_[at];
      term.reach = terms_[at + 1].reach + term.factor * term.most;
      term.divisor = std::gcd(terms_[at + 1].divisor, term.factor);
    }
    return search(0, low_, high_);
  }

 private:
  /// `factor * x` for x from 0 to `most`.
  struct Term {
    Count factor;
    Count most;
    /// Of this term with the later ones: their greatest sum, and what divides every sum.
    Count reach;
    Count divisor;
  };

  bool search(std::size_t at, Count low, Count high) {
    const Term& term = terms_[at];
    low = std::max<Count>(low, 0);
    high = std::min(high, term.reach);
    if (low > high) return false;
    if (at == size_) return true;
    if (high - high % term.divisor < low) return false;
    const Count first = std::max<Count>(ceiling_of(low - terms_[at + 1].reach, term.factor), 0);
    const Count last = std::min(high / term.factor, term.most);
    for (Count x = first; x <= last; ++x)
      if (--budget_ < 0 || search(at + 1, low - x * term.factor, high - x * term.factor)) return true;
    return false;
  }

  Count low_;
  Count high_;
  bool is_empty_ = false;
  int budget_ = 500;
  std::size_t size_ = 0;
  std::array<Term, 2 * Shape::most_axes + 1> terms_;  ///< By falling factor.
};

/// The address of `a` less that of `b`, with the axes from `first_free` on moving independently.
Equation difference(const Shape& a, const Shape& b, std::size_t first_free) {
  Equation equation(b.base - a.base - (a.width - 1), b.base - a.base + (b.width - 1));
  for (const Axis& axis : a.axes().subspan(first_free)) equation.add(axis.bytes, 0, axis.steps());
  for (const Axis& axis : b.axes().subspan(first_free)) equation.add(-axis.bytes, 0, axis.steps());
  return equation;
}

/// Both make the same trip.
void add_same(Equation& equation, const Axis& a, const Axis& b) {
  const Count first = std::max(a.first, b.first);
  equation.add(a.bytes - b.bytes, 0, std::min(a.last, b.last) - first);
  equation.add(a.bytes, first - a.first, first - a.first);
  equation.add(-b.bytes, first - b.first, first - b.first);
}

/// `a` makes a later trip than `b`. This is exact if the strides are equal, or if every trip of `a` is later.
void add_later(Equation& equation, const Axis& a, const Axis& b) {
  const Count a_first = std::max(a.first, b.first + 1);
  const Count b_last = std::min(b.last, a.last - 1);
  const Count b_steps = b_last - b.first;
  const bool is_too_far = Wide{std::max(a.bytes, -a.bytes)} * b_steps > Shape::farthest;
  if (a_first > b_last || a_first > a.last || b_steps < 0 || is_too_far) {
    equation.add(a.bytes, a_first - a.first, a.steps());
    equation.add(-b.bytes, 0, b_steps);
  } else {
    // The trips are b.first + x and b.first + x + distance.
    equation.add(a.bytes - b.bytes, 0, b_steps);
    equation.add(a.bytes, b.first + 1 - a.first, a.steps());
  }
}

/// Whether `a` meets `b` of an earlier iteration: one that first differs at some level, and is less there.
bool may_follow(const Shape& a, const Shape& b, std::size_t levels) {
  for (std::size_t level = 0; level < levels; ++level) {
    Equation equation = difference(a, b, level + 1);
    for (std::size_t outer = 0; outer < level; ++outer)
      add_same(equation, a.all_axes[outer], b.all_axes[outer]);
    add_later(equation, a.all_axes[level], b.all_axes[level]);
    if (equation.may_hold()) return true;
  }
  return false;
}

bool may_meet(const Shape& a, const Shape& b, std::size_t levels) {
  if (a.end <= b.low || b.end <= a.low || !difference(a, b, 0).may_hold()) return false;
  return may_follow(a, b, levels) || may_follow(b, a, levels);
}

bool may_any_meet(std::span<const Level> levels, std::span<const Walk> walks) {
  for (const Walk& write : walks) {
    if (write.touch != Touch::writes) continue;
    const Shape written(levels, write);
    if (written.state == Shape::State::empty) continue;
    if (may_follow(written, written, levels.size())) return true;
    for (const Walk& other : walks) {
      if (other.touch != Touch::reads && (other.touch != Touch::writes || &other >= &write)) continue;
      const Shape touched(levels, other);
      if (touched.state != Shape::State::empty && may_meet(written, touched, levels.size())) return true;
    }
  }
  return false;
}

}  // namespace

/// The keys lie end to end. When either array is full, all is forgotten.
struct MeetingTest::Memory {
  struct Answer {
    unsigned long long hash;
    std::size_t begin;
    std::size_t end;
    bool may_meet;
  };

  static Memory& of_this_thread() {
    thread_local Memory memory;
    return memory;
  }

  std::array<Count, 2048> words;
  std::array<Answer, 32> answers;
  std::size_t word_count;
  std::size_t answer_count;
};

MeetingTest::MeetingTest(std::span<const Level> levels, std::span<const Walk> walks)
    : levels_(levels), walks_(walks), memory_(Memory::of_this_thread()), end_(memory_.word_count) {
  add(std::ssize(levels));
}

void MeetingTest::add(Count word) {
  if (end_ < memory_.words.size()) memory_.words[end_] = word;
  ++end_;
  hash_ = hash_ * 33 + word;
}

void MeetingTest::add(Touch touch, const Shape& shape) {
  if (touch != Touch::reads && touch != Touch::writes) return;
  add(std::ssize(shape.axes()) * 2 + (touch == Touch::writes ? 1 : 0));
  add(shape.base);
  add(shape.width);
  for (const Axis& axis : shape.axes()) {
    add(axis.bytes);
    add(axis.first);
    add(axis.last);
  }
}

bool MeetingTest::may_meet() const {
  const Count* const words = memory_.words.data();
  const bool is_whole = end_ <= memory_.words.size();
  for (const Memory::Answer& known : std::span(memory_.answers).first(is_whole ? memory_.answer_count : 0))
    if (known.hash == hash_ &&
        std::equal(words + known.begin, words + known.end, words + memory_.word_count, words + end_))
      return known.may_meet;
  const bool answer = may_any_meet(levels_, walks_);
  if (is_whole && memory_.answer_count < memory_.answers.size()) {
    memory_.answers[memory_.answer_count++] = {hash_, memory_.word_count, end_, answer};
    memory_.word_count = end_;
  } else {
    memory_.word_count = memory_.answer_count = 0;
  }
  return answer;
}

}  // namespace gpupp::detail
