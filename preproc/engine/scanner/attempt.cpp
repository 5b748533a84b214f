#include "preproc/engine/scanner/attempt.h"

#include <algorithm>
#include <charconv>

#include "preproc/engine/scanner/statement.h"

namespace gpupp::scanner {
namespace {

using Action = Callout::Action;

// Forgetting a failure costs time, never a result.
constexpr std::size_t failures_kept_behind = 256;
constexpr std::size_t max_failures = 1 << 20;

}  // namespace

std::size_t Attempt::StateHash::operator()(const State& state) const noexcept {
  constexpr std::size_t prime = 1000003;
  return ((state.fence * prime + state.test) * prime + state.callout) * prime + state.position;
}

Attempt::Attempt(const Expression& expression, const std::vector<Callout>& callouts, std::string_view subject,
                 CodeMap& code)
    : expression_(expression),
      callouts_(callouts),
      subject_(subject),
      code_(code),
      trail_(expression, subject),
      last_bounded_(expression.groups.size(), {none, none}) {}

void Attempt::restart(std::size_t start) {
  trail_.clear();
  checkpoints_.clear();
  fence_ = unbounded;
  if (start > furthest_failure_ && failed_.size() > failures_kept_behind) failed_ = decltype(failed_)();
}

bool Attempt::passes(std::size_t index, std::size_t position) {
  const Callout& callout = callouts_[index];
  switch (callout.action) {
    case Action::open_group:
      return open_group(callout, position);
    case Action::close_group:
      return close_group(callout, position);
    case Action::checkpoint:
      return enter_checkpoint(index, position);
    case Action::open_count:
      trail_.open(none, {.limit = trail_.scope().limit, .test = trail_.scope().test});
      return true;
    case Action::count_turn:
      if (trail_.scope().turns == callout.max) return false;
      trail_.next_turn();
      return true;
    case Action::close_count:
      trail_.close(none, position);
      return true;
    case Action::undo:
      undo();
      return true;
    case Action::tick:
      return true;
    case Action::before_limit:
      return position < trail_.scope().limit;
    case Action::within_fence:
      return position <= fence_;
    case Action::set_fence:
      fence_ = position;
      return true;
    case Action::jump_possible:
    case Action::jump_stride:
    case Action::jump_done:
      break;
  }
  return jump_passes(callout, position);
}

bool Attempt::open_group(const Callout& callout, std::size_t position) {
  Scope scope{.begin = position, .limit = trail_.scope().limit, .test = trail_.scope().test};
  if (position > scope.limit) return false;
  if (callout.bounding_call != nullptr) {
    const std::size_t end = only_end(callout, position);
    if (end == none || end > scope.limit) return false;
    scope.limit = end;
  }
  if (expression_.groups[callout.group].test) scope.test = ++tests_opened_;
  trail_.open(callout.group, scope);
  return true;
}

bool Attempt::close_group(const Callout& callout, std::size_t position) {
  const Scope scope = trail_.scope();
  if (callout.bounding_call != nullptr ? position != scope.limit : position > scope.limit) return false;
  const auto& test = expression_.groups[callout.group].test;
  if (test && &*test != callout.bounding_call && !holds(*test, {scope.begin, position})) return false;
  trail_.close(callout.group, position);
  return true;
}

bool Attempt::enter_checkpoint(std::size_t index, std::size_t position) {
  const State state{index, position, trail_.scope().test, fence_};
  if (position > trail_.scope().limit || failed_.contains(state)) return false;
  trail_.mark();
  checkpoints_.push_back({state, trail_.size()});
  return true;
}

void Attempt::undo() {
  if (!checkpoints_.empty() && checkpoints_.back().trail_size == trail_.size()) {
    const State& state = checkpoints_.back().state;
    if (failed_.size() == max_failures) failed_.clear();
    // A failure that moved the fence has to be repeated for that effect.
    if (state.fence == fence_) failed_.insert(state);
    furthest_failure_ = std::max(furthest_failure_, state.position);
    checkpoints_.pop_back();
  }
  trail_.undo();
}

bool Attempt::jump_passes(const Callout& callout, std::size_t position) const {
  const std::size_t limit = trail_.scope().limit;
  if (position > limit || limit - position < callout.tail) return false;
  const std::size_t distance = limit - position - callout.tail;
  if (callout.action == Action::jump_stride) return distance >= callout.min;
  if (callout.action == Action::jump_done) return distance == 0;
  return distance >= callout.min && distance <= callout.max &&
         (distance == 0 || position + distance <= fence_);
}

std::size_t Attempt::only_end(const Callout& callout, std::size_t begin) {
  Extent& last = last_bounded_[callout.group];
  if (last.begin == begin) return last.end;
  const Condition& call = *callout.bounding_call;
  if (call.kind == Condition::Kind::statement) {
    last = {begin, statement_end(subject_, begin)};
  } else {
    const std::string_view reach = subject_.substr(begin, callout.max);
    const std::size_t stop =
        balanced_stop(reach, call.operands[1].text, call.kind == Condition::Kind::angle_balanced);
    last = {begin, stop < reach.size() ? begin + stop + 1 : none};
  }
  return last.end;
}

// A condition that fails leaves no assignment behind.
bool Attempt::holds(const Condition& condition, Extent group) {
  const std::size_t before = trail_.size();
  const auto child_holds = [&](const Condition& child) { return holds(child, group); };
  bool result = false;
  if (condition.kind == Condition::Kind::all)
    result = std::ranges::all_of(condition.children, child_holds);
  else if (condition.kind == Condition::Kind::any)
    result = std::ranges::any_of(condition.children, child_holds);
  else if (condition.kind == Condition::Kind::negation)
    result = !child_holds(condition.children.front());
  else
    result = call_holds(condition, group);
  if (!result) trail_.drop_assignments(before);
  return result;
}

bool Attempt::call_holds(const Condition& call, Extent group) {
  const auto text = [&](std::size_t operand) { return text_of(call.operands[operand], group); };
  // Minus the number of characters after the stop.
  const auto overshoot = [&] {
    const std::size_t stop = balanced_stop(text(0), text(1), call.kind == Condition::Kind::angle_balanced);
    return static_cast<std::ptrdiff_t>(stop + 1) - std::ssize(text(0));
  };
  switch (call.kind) {
    case Condition::Kind::balanced:
    case Condition::Kind::angle_balanced:
      return overshoot() == 0;
    case Condition::Kind::get_balance:
      assign(call.operands[2], std::to_string(overshoot()));
      return true;
    case Condition::Kind::code:
      return code_.is_code(group.begin);
    case Condition::Kind::statement:
      return statement_end(subject_, group.begin) == group.end;
    case Condition::Kind::stop_fail: {
      const std::string_view digits = text(0);
      int margin = 0;
      std::from_chars(digits.data(), digits.data() + digits.size(), margin);
      fence_ = std::max<std::ptrdiff_t>(0, static_cast<std::ptrdiff_t>(group.end) + margin);
      return false;
    }
    case Condition::Kind::equal:
      return call.operands[0].kind == Operand::Kind::ignored ||
             call.operands[1].kind == Operand::Kind::ignored || text(0) == text(1);
    case Condition::Kind::set:
      assign(call.operands[0], std::string(text(1)));
      return true;
    default:
      return call.kind == Condition::Kind::succeed;
  }
}

std::string_view Attempt::text_of(const Operand& operand, Extent group) const {
  if (operand.kind == Operand::Kind::own_text) return subject_.substr(group.begin, group.size());
  if (operand.kind == Operand::Kind::variable) return trail_.value(operand.variable);
  return operand.text;
}

void Attempt::assign(const Operand& output, std::string value) {
  if (output.kind == Operand::Kind::output) trail_.assign(output.variable, std::move(value));
}

}  // namespace gpupp::scanner
