// Drains a plan. A parallel group starts once the stage that asked for it has ended, and ends when no item is
// left before the marker and no stage runs that could add one.
#include "runtime/plan/call.h"

#include <omp.h>

#include <future>
#include <utility>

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

void Call::run() {
  if (!team.is_resumed) run_stage(0, nullptr);
  for (;;) {
    std::unique_lock lock(plan.mutex);
    if (is_stopped || plan.entries.empty()) return;
    if (is_parallel) {
      lock.unlock();
      run_group();
    } else if (const EntryPointer entry = plan.remove(End::front)) {
      lock.unlock();
      run_stage(0, entry.get());
    }
  }
}

void Call::run_group() {
#pragma omp parallel num_threads(team.threads)
  work_on_group(omp_get_thread_num());
  is_parallel = false;
  if (exception_) std::rethrow_exception(exception_);
}

bool Call::can_take_from_group() const {
  return is_parallel && !is_stopped && !plan.entries.empty() && plan.entries.front() != nullptr;
}

void Call::work_on_group(int thread) {
  std::unique_lock lock(plan.mutex);
  for (;;) {
    plan.changed.wait(lock, [this] { return can_take_from_group() || running_ == 0; });
    if (!can_take_from_group()) break;
    EntryPointer entry = plan.remove(End::front);
    ++running_;
    lock.unlock();
    std::exception_ptr exception;
    try {
      run_stage(thread, entry.get());
    } catch (...) {
      exception = std::current_exception();
    }
    entry.reset();
    lock.lock();
    --running_;
    if (exception) {
      exception_ = exception;
      is_stopped = true;
    }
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
