// Drains a plan. A parallel group ends when no item is left before the marker and no stage runs that could
// add one.
#include "runtime/plan/call.h"

#include <omp.h>

#include <future>
#include <utility>

#include "runtime/plan/standby.h"

namespace gpupp::plan {
namespace {

thread_local const Stage* current_stage = nullptr;

class StageScope {
 public:
  explicit StageScope(const Stage& stage) : outer_(std::exchange(current_stage, &stage)) {}
  StageScope(const StageScope&) = delete;
  StageScope& operator=(const StageScope&) = delete;
  ~StageScope() { current_stage = outer_; }

 private:
  const Stage* outer_;
};

ChainPlace current_place() { return current_stage != nullptr ? current_stage->call.place : ChainPlace(); }

void run_with_own_plan(Team& team, ChainPlace place, int first_lane) {
  Plan plan;
  Call(team, nullptr, plan, 0, place, first_lane).run();
}

/// Plain threads, because the calls must run at once whatever OpenMP's limits, and may each start a team.
void run_chain(Team& team, int length) {
  std::vector<std::future<void>> others;
  for (int position = 1; position < length; ++position) {
    others.push_back(std::async(std::launch::async, run_with_own_plan, std::ref(team),
                                ChainPlace{position, length}, position * team.threads));
  }
  if (length > 0) run_with_own_plan(team, {0, length}, 0);
  for (std::future<void>& other : others) other.get();
}

}  // namespace

void Call::run_stage(int thread, Entry* entry) {
  Stage stage{*this, thread, first_lane_ + thread, team.is_resumed && !has_run_.exchange(true)};
  const StageScope scope(stage);
  team.body.run(stage, entry);
}

void Call::run_guarded(int thread, Entry* entry) {
  try {
    run_stage(thread, entry);
  } catch (...) {
    const std::lock_guard lock(plan.mutex);
    exception_ = std::current_exception();
    is_stopped = true;
  }
}

void Call::run_in_order(Entry* entry) {
  run_guarded(0, entry);
  if (has_asked_) run_group();
  if (exception_) std::rethrow_exception(exception_);
}

void Call::run() {
  if (!team.is_resumed) run_in_order(nullptr);
  for (;;) {
    std::unique_lock lock(plan.mutex);
    if (is_stopped || plan.entries.empty()) return;
    const EntryPointer entry = plan.remove(End::front);
    lock.unlock();
    if (entry) run_in_order(entry.get());
  }
}

void Call::set_parallel(bool is_parallel) {
  const std::lock_guard lock(plan.mutex);
  is_parallel_ = is_parallel;
  if (!is_parallel || running_ > 0) return;
  has_asked_ = true;
  running_ = 1;
  if (team.threads > 1) stand_by(*this);
}

void Call::start_helpers() {
  helpers_ = std::async(std::launch::async, [this] {
#pragma omp parallel num_threads(team.threads)
    if (omp_get_thread_num() != 0) work_on_group(omp_get_thread_num());
  });
}

void Call::run_group() {
  stand_down(*this);
  std::unique_lock lock(plan.mutex);
  --running_;
  const bool has_items = can_take_from_group();
  lock.unlock();
  if (helpers_.valid()) {
    work_on_group(0);
    helpers_.get();
  } else if (has_items) {
#pragma omp parallel num_threads(team.threads)
    work_on_group(omp_get_thread_num());
  }
  has_asked_ = is_parallel_ = false;
}

bool Call::can_take_from_group() const {
  return is_parallel_ && !is_stopped && !plan.entries.empty() && plan.entries.front() != nullptr;
}

void Call::work_on_group(int thread) {
  std::unique_lock lock(plan.mutex);
  for (;;) {
    plan.changed.wait(lock, [this] { return can_take_from_group() || running_ == 0; });
    if (!can_take_from_group()) break;
    EntryPointer entry = plan.remove(End::front);
    ++running_;
    lock.unlock();
    run_guarded(thread, entry.get());
    entry.reset();
    lock.lock();
    --running_;
  }
  plan.changed.notify_all();
}

const Call* enclosing_call(const Plans& plans) {
  for (const Stage* stage = current_stage; stage != nullptr; stage = stage->call.team.caller) {
    if (stage->call.plans == &plans) return &stage->call;
  }
  return nullptr;
}

int Request::thread_count() const { return threads > 0 ? threads : omp_get_max_threads(); }

void run_call(const Request& request, Plans* plans, Body& body) {
  Team team{body, request.is_resumed, request.thread_count(), current_stage};
  if (request.is_chain) {
    run_chain(team, request.calls);
  } else if (plans == nullptr) {
    run_with_own_plan(team, current_place(), 0);
  } else {
    const Call* outer = enclosing_call(*plans);
    const std::size_t depth = outer != nullptr ? outer->depth + 1 : 0;
    Call(team, plans, plans->at_depth(depth), depth, current_place(), 0).run();
  }
}

int thread_number() { return current_stage != nullptr ? current_stage->thread : omp_get_thread_num(); }

int thread_count(const Stage* stage) {
  if (stage == nullptr) stage = current_stage;
  return stage != nullptr ? stage->call.team.threads : omp_get_max_threads();
}

int chain_position(const Stage* stage) {
  return (stage != nullptr ? stage->call.place : current_place()).position;
}
int chain_length(const Stage* stage) {
  return (stage != nullptr ? stage->call.place : current_place()).length;
}

}  // namespace gpupp::plan
