// Plans, calls and device groups without the types of their items, as the runtime library has them.
// A failure here prints a message and ends the program with status 255.
#ifndef GPUPP_PLAN_RUNTIME_H
#define GPUPP_PLAN_RUNTIME_H

#include <cstddef>
#include <memory>
#include <vector>

#include "launch.h"

namespace gpupp::plan {

using detail::Count;

/// An item in a plan. A marker is a null pointer to one.
struct Entry {
  virtual ~Entry() = default;
  unsigned long long forced = 0;  ///< Bit k: the argument of parameter k was followed by `!`.
};
using EntryPointer = std::unique_ptr<Entry>;

enum class End { front, back };

/// The plan of a static procedure, or its plans for each depth of recursion.
class Plans;
Plans& make_plans(bool is_per_depth);
void add_entry(Plans& plans, End end, EntryPointer entry);
/// Drops the markers in its way.
EntryPointer remove_entry(Plans& plans, End end);
Entry* entry_at(Plans& plans, Count position);
int entry_count(Plans& plans);

/// How a procedure is called.
struct Request {
  bool is_resumed = false;
  int threads = 0;  ///< 0 for OpenMP's count.
  int calls = 1;
  bool is_chain = false;

  [[nodiscard]] Request resumed() const { return {true, threads, calls, is_chain}; }
  [[nodiscard]] Request on_threads(int count) const {
    return {is_resumed, count < 1 ? 1 : count, calls, is_chain};
  }
  [[nodiscard]] Request as_chain(int count) const {
    return {is_resumed, threads, count < 0 ? 0 : count, true};
  }
  [[nodiscard]] int thread_count() const;
};

class Call;

/// One run of a body.
struct Stage {
  Call& call;
  int thread = 0;
  int lane = 0;  ///< Numbers the threads of all calls of a chain.
  bool is_first_resumed = false;

  void add(End end, EntryPointer entry) const;
  void add_first_marker() const { add(End::front, nullptr); }
  void add_last_marker() const { add(End::back, nullptr); }
  /// Waits while the plan is empty. Null if a marker is there, or the call was stopped meanwhile.
  [[nodiscard]] EntryPointer take(End end) const;
  [[nodiscard]] bool is_plan_empty() const;
  void empty_plan() const;
  void stop_call() const;
  void set_parallel(bool is_parallel) const;
};

/// Keeps the call's other stages away from the caller's variables and the result.
class Exclusion {
 public:
  explicit Exclusion(const Stage& stage);
  Exclusion(const Exclusion&) = delete;
  Exclusion& operator=(const Exclusion&) = delete;
  ~Exclusion();

 private:
  Call& call_;
};

class Body {
 public:
  /// A null `entry` stands for the call's own arguments.
  virtual void run(Stage& stage, Entry* entry) = 0;
  /// Merges `value` into the caller's variable of the reduction at `position`.
  virtual void merge(std::size_t position, void* value) = 0;

 protected:
  ~Body() = default;
};

/// `plans` is null if each call has a plan of its own.
void run_call(const Request& request, Plans* plans, Body& body);

// Of `stage`, or without one of the innermost stage on this thread.
int thread_number();
int thread_count(const Stage* stage);
int chain_position(const Stage* stage);
int chain_length(const Stage* stage);

struct Target {
  const char* device = nullptr;
  bool has_group_size = false;
  Count group_size = 0;
};

inline Target vectorize_target(const char* device) { return {device}; }
inline Target typize_target(const char* device, Count group_size = 32) { return {device, true, group_size}; }

/// The front group on its way to a device. It gets its arguments in the order of the procedure's parameters.
class Group {
 public:
  struct Slice {
    const volatile void* data = nullptr;
    Count elements = 0;
    bool is_unreadable = false;
  };

  /// Takes the group out of the plan.
  Group(const Stage& stage, detail::Procedure& procedure);
  Group(const Group&) = delete;
  Group& operator=(const Group&) = delete;
  ~Group();

  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  /// One flag for each item, set by plan_undo_locals().
  void add_undo_flags();
  void launch(const Target& target);

 protected:
  [[nodiscard]] Entry& entry(std::size_t item) const { return *entries_[item]; }
  /// Room for one value of the next parameter for each item.
  void* add_column();
  void add_array(const volatile void* data, Count elements);
  /// Fills two parameters: the slices end to end, and each item's offset in bytes.
  void add_packed(std::vector<Slice> slices, bool can_undo);
  void merge_value(std::size_t position, void* value) const;

  const Stage& stage_;

 private:
  struct Arguments;

  detail::Procedure& procedure_;
  std::vector<EntryPointer> entries_;
  std::unique_ptr<Arguments> arguments_;
};

// If no device matches, the times are 0, and the other queries print an error and give 0.
double last_execution_time(const char* device);
double last_compile_time(const char* device);
const char* get_device_id(int number);
int vector_max_units(const char* device);
int vector_max_size(const char* device);
unsigned long local_memory_size(const char* device);
/// The value is kept for programs that read it back; only the device limits a work-group.
void set_max_group_threads(int count);
int get_max_group_threads();

}  // namespace gpupp::plan

#endif
