// A workload as a careful programmer would write it in OpenCL: buffers kept, only the needed copies, the best
// work-group size for each kernel.
#ifndef GPUPP_BENCH_HAND_WRITTEN_H
#define GPUPP_BENCH_HAND_WRITTEN_H

#include <optional>

#include "bench/harness/measure.h"
#include "bench/rivals/opencl.h"
#include "bench/workloads/workload.h"

namespace bench {

enum class Order { source, last_cost, perfect };
enum class Transfer { none, ordinary, pinned };

struct RefillSetting {
  std::size_t lanes_a_unit;
  int burst;  ///< Steps between looks for a new iteration.
};

/// `run` returns when its work is complete.
RefillSetting best_refill_setting(const std::function<void(RefillSetting)>& run);

class HandWritten {
 public:
  /// Its columns read `arrays.x`, and leave their answers in `arrays` by the time they call `verify`.
  HandWritten(const opencl::Device& device, const Workload& workload, Arrays& arrays);

  Column column(const char* name, Order order, Transfer transfer, const Verify& verify);

  /// Resident, for a workload that has a `refill`. It takes the best of a few numbers of lanes and of steps.
  Column refill_column(const Verify& verify);

  /// The outputs and costs of a step, computed in source order.
  Arrays reference(int step);

 private:
  /// What one column that sorts by last cost keeps between calls.
  struct Sorting {
    opencl::Buffer key, order, total, next;
  };

  [[nodiscard]] std::shared_ptr<Sorting> start_sorting() const;
  void sort(const Sorting& sorting) const;
  void find_perfect_order(int step);
  void compute(Order order, int step, std::size_t group, const Sorting* sorting) const;
  std::size_t best_group(Order order);
  void copy_in(Transfer transfer) const;
  void copy_out(Transfer transfer) const;

  const opencl::Device& device_;
  const Workload& workload_;
  Arrays& arrays_;
  int n_;
  std::size_t bytes_;
  opencl::Program program_;
  std::vector<opencl::Kernel> kernels_;  // For each Order.
  std::vector<std::size_t> groups_;
  opencl::Kernel with_costs_, count_keys_, place_bins_, scatter_;
  opencl::Buffer x_, y_, cost_, perfect_order_, pinned_;
  std::unique_ptr<char, std::function<void(char*)>> staging_;
  std::optional<int> perfect_step_;
};

/// The workload through Boost.Compute's vectors and `transform`.
Column boost_column(const opencl::Device& device, const Workload& workload, Arrays& arrays, bool resident,
                    const Verify& verify);

}  // namespace bench

#endif
