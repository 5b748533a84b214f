// The host's side of kernels/tally.cl.
#ifndef GPUPP_RUNTIME_KERNEL_LOCAL_TALLIES_H
#define GPUPP_RUNTIME_KERNEL_LOCAL_TALLIES_H

#include <string>
#include <vector>

#include "runtime/data/regions.h"
#include "runtime/kernel/check.h"
#include "runtime/kernel/frame.h"

namespace gpupp::detail {

/// The macros that kernels/frame.cl and kernels/tally.cl expect.
std::string tally_definitions(const Call& call, const std::vector<int>& parameters);

class LocalTallies {
 public:
  LocalTallies() = default;
  /// Chooses the arrays that fit local memory, and `spare_words` of arguments.
  LocalTallies(const Device& device, const Call& call, const std::vector<Region>& regions,
               const Checks& checks, const Folds& folds, std::size_t spare_words);

  /// For Variant::local_tallies.
  [[nodiscard]] std::vector<int> parameters() const;
  [[nodiscard]] bool empty() const { return tallies_.empty(); }
  /// Whether a group's copies are so large that more work-items than usual should share them.
  [[nodiscard]] bool is_large() const { return bytes_ > 512; }

  /// Each work-item has `turns` items.
  void push(Kernel& kernel, std::size_t group, cl_uint turns, bool has_inner_loop) const;

 private:
  struct Tally {
    int parameter = 0;
    cl_long first = 0;  ///< In bytes from element 0.
    cl_uint bins = 0;
    std::size_t bin_bytes = 0;
  };

  std::vector<Tally> tallies_;
  std::size_t bytes_ = 0;  ///< Of one copy of each.
  std::size_t room_ = 0;
};

}  // namespace gpupp::detail

#endif
