#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <exception>
#include <future>
#include <mutex>
#include <vector>

#include "gpupp/plan_runtime.h"

namespace gpupp::plan {

/// Its mutex also guards the state of the calls that drain it.
struct Plan {
  std::mutex mutex;
  std::condition_variable changed;
  std::deque<EntryPointer> entries;

  void add(End end, EntryPointer entry);
  /// These two need the mutex, and an entry.
  EntryPointer& at(End end) { return end == End::front ? entries.front() : entries.back(); }
  EntryPointer remove(End end);
};

class Plans {
 public:
  explicit Plans(bool is_per_depth) : is_per_depth_(is_per_depth) {}
  Plan& at_depth(std::size_t depth);

 private:
  bool is_per_depth_;
  Plan outermost_;
  std::mutex mutex_;
  std::deque<Plan> deeper_;
};

/// What the calls of a chain have in common. A plain call is alone in one.
struct Team {
  Body& body;
  bool is_resumed;
  int threads;
  const Stage* caller;  ///< The stage that made the call, if any.
  std::mutex variables = {};
};

struct ChainPlace {
  int position = 0;
  int length = 1;
};

class Call {
 public:
  Call(Team& team, Plans* plans, Plan& plan, std::size_t depth, ChainPlace place, int first_lane)
      : team(team), plans(plans), plan(plan), depth(depth), place(place), first_lane_(first_lane) {}

  void run();
  void set_parallel(bool is_parallel);
  /// Sets all threads but the first to work on the group, beside the stage that asked for it.
  void start_helpers();

  Team& team;
  Plans* const plans;
  Plan& plan;
  const std::size_t depth;
  const ChainPlace place;
  bool is_stopped = false;

 private:
  void run_stage(int thread, Entry* entry);
  void run_in_order(Entry* entry);
  void run_group();
  /// Needs the plan's mutex unlocked. A stage that throws stops the call.
  void run_guarded(int thread, Entry* entry);
  void work_on_group(int thread);
  [[nodiscard]] bool can_take_from_group() const;

  int first_lane_;
  bool has_asked_ = false;  ///< The latest stage that ran in order asked for a parallel group.
  bool is_parallel_ = false;
  int running_ = 0;  ///< Stages of the parallel group, and the one that asked for it.
  std::future<void> helpers_;
  std::atomic<bool> has_run_{false};
  std::exception_ptr exception_;
};

/// The innermost call around this thread's stage that uses `plans`, or null.
const Call* enclosing_call(const Plans& plans);

}  // namespace gpupp::plan
