// The operations on a plan, from a stage and from outside.
#include <string>
#include <utility>

#include "runtime/plan/call.h"
#include "runtime/plan/failure.h"

namespace gpupp::plan {
namespace {

/// Inside a call of the procedure, that call's plan.
Plan& visible_plan(Plans& plans) {
  const Call* call = enclosing_call(plans);
  return call != nullptr ? call->plan : plans.at_depth(0);
}

}  // namespace

void Plan::add(End end, EntryPointer entry) {
  const std::lock_guard lock(mutex);
  if (end == End::front) {
    entries.push_front(std::move(entry));
  } else {
    entries.push_back(std::move(entry));
  }
  changed.notify_all();
}

EntryPointer Plan::remove(End end) {
  EntryPointer entry = std::move(at(end));
  if (end == End::front) {
    entries.pop_front();
  } else {
    entries.pop_back();
  }
  return entry;
}

Plan& Plans::at_depth(std::size_t depth) {
  if (!is_per_depth_ || depth == 0) return outermost_;
  const std::lock_guard lock(mutex_);
  while (deeper_.size() < depth) deeper_.emplace_back();
  return deeper_[depth - 1];
}

// Never destroyed, so that a static destructor can still call the procedure.
Plans& make_plans(bool is_per_depth) { return *new Plans(is_per_depth); }

void add_entry(Plans& plans, End end, EntryPointer entry) { visible_plan(plans).add(end, std::move(entry)); }

EntryPointer remove_entry(Plans& plans, End end) {
  Plan& plan = visible_plan(plans);
  std::unique_lock lock(plan.mutex);
  while (!plan.entries.empty()) {
    if (EntryPointer entry = plan.remove(end)) return entry;
  }
  lock.unlock();
  fail("an item was taken from a plan that has none");
}

Entry* entry_at(Plans& plans, Count position) {
  Plan& plan = visible_plan(plans);
  std::unique_lock lock(plan.mutex);
  const auto size = static_cast<Count>(plan.entries.size());
  if (position >= 0 && position < size) return plan.entries[position].get();
  lock.unlock();
  fail("a plan of " + std::to_string(size) + " entries has no entry " + std::to_string(position));
}

int entry_count(Plans& plans) {
  Plan& plan = visible_plan(plans);
  const std::lock_guard lock(plan.mutex);
  return static_cast<int>(plan.entries.size());
}

void Stage::add(End end, EntryPointer entry) const { call.plan.add(end, std::move(entry)); }

EntryPointer Stage::take(End end) const {
  Plan& plan = call.plan;
  std::unique_lock lock(plan.mutex);
  plan.changed.wait(lock, [&] { return !plan.entries.empty() || call.is_stopped; });
  return plan.entries.empty() || plan.at(end) == nullptr ? nullptr : plan.remove(end);
}

bool Stage::is_plan_empty() const {
  const std::lock_guard lock(call.plan.mutex);
  return call.plan.entries.empty();
}

void Stage::empty_plan() const {
  const std::lock_guard lock(call.plan.mutex);
  call.plan.entries.clear();
}

void Stage::stop_call() const {
  const std::lock_guard lock(call.plan.mutex);
  call.is_stopped = true;
  call.plan.changed.notify_all();
}

void Stage::set_parallel(bool is_parallel) const { call.set_parallel(is_parallel); }

Exclusion::Exclusion(const Stage& stage) : call_(stage.call) { call_.team.variables.lock(); }
Exclusion::~Exclusion() { call_.team.variables.unlock(); }

}  // namespace gpupp::plan
