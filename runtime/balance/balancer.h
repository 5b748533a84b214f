// One loop's history on one device, and the order that it predicts. See runtime/kernels/balance.cl.
#ifndef GPUPP_RUNTIME_BALANCE_BALANCER_H
#define GPUPP_RUNTIME_BALANCE_BALANCER_H

#include <vector>

#include "runtime/balance/survey.h"
#include "runtime/kernel/frame.h"

namespace gpupp::detail {

struct Pivot {
  Location location;
  Scalar type = Scalar::none;  ///< None: the traces give the costs.
};

/// A call is reserve(), then sort() if it is ordered, its kernel, observe(), and survey() once all has
/// finished.
class Balancer {
 public:
  static bool can_balance(const Device& device, Count items);

  /// `lanes` work-items of the loop's kernel run in lockstep.
  Balancer(Session& session, std::size_t lanes, BuildCounts& counts);

  /// The history survives unless `items` is far from what there is room for.
  void reserve(Count items);
  void forget() {
    known_ = predictions_ = sorted_ = 0;
    depth_ = 0;
  }

  [[nodiscard]] bool has_order_of(Count items) const { return sorted_ == items; }

  /// Takes the pivot's present values as the prediction.
  void forecast(Count items, const Pivot& pivot);
  void sort(Count items);
  void push_traces(Kernel& kernel, bool is_ordered) const;
  void observe(Count items, const Pivot& pivot, bool is_ordered);
  Survey survey(Count items);

  [[nodiscard]] std::size_t bytes() const;

  /// On any queue but the first, the caller keeps the order between these kernels and the loop's.
  void use_queue(int number) { queue_ = number; }
  void flush() { check(clFlush(session_.queue(queue_)), "clFlush"); }
  void finish() { session_.commands().finish(session_.queue(queue_)); }

  /// While timed, take_seconds() gives the time of the finished kernels since it was last called.
  void set_timed(bool is_timed) { is_timed_ = is_timed; }
  double take_seconds();

 private:
  /// Mirrors Survey in balance.cl.
  struct GroupSurvey {
    cl_uint top_level, bottom_level, changes;
    cl_float sampled, work, source_lockstep, run_work, run_lockstep, hindsight_lockstep, error;
  };

  [[nodiscard]] cl_uint tiles_for(Count items) const;
  void run(Kernel& kernel, std::size_t work_items);
  void run_surveying(Kernel& kernel, Count items, const Pivot& pivot);
  void note_levels();

  Session& session_;
  std::size_t group_ = 0;
  std::size_t most_groups_;
  std::vector<Kernel> kernels_;
  Memory bins_, surveys_, traces_, order_, predicted_, history_;
  std::vector<GroupSurvey> group_surveys_;
  std::vector<Event> events_;
  bool is_timed_ = false;
  int queue_ = 0;
  cl_uint capacity_ = 0;
  cl_uint known_ = 0;  ///< Items that have a history.
  cl_uint predictions_ = 0;
  cl_uint sorted_ = 0;  ///< Items in order_; 0 if it is out of date.
  cl_int depth_ = 0;
  cl_int newest_ = 0;
  cl_uint top_level_ = 0;
  cl_uint bottom_level_ = 0;
};

}  // namespace gpupp::detail

#endif
