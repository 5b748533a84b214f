#include "runtime/kernel/kernels.h"

#include <algorithm>
#include <bit>

#include "runtime/failure.h"
#include "runtime/needs.h"

namespace gpupp::detail {

Kernels& KernelSet::get(Session& session, const Call& call, const Folds& folds, const Variant& variant,
                        BuildCounts& counts) {
  if (const auto found = built_.find(variant); found != built_.end()) return found->second;
  require_abilities(session.device(), call.procedure);
  if (folds.record_size() > session.device().local_bytes / 2)
    throw Failure("the reductions take " + std::to_string(folds.record_size()) +
                  " bytes, but this device has room for " + std::to_string(session.device().local_bytes / 2));
  Program program = build_program(session, kernel_source(call, folds, variant), counts);
  Kernel run(session, program, "gpupp_run");
  run.limit_groups(items_that_fit(session.device(), call.procedure));
  std::optional<Kernel> fold;
  if (!folds.empty()) fold.emplace(session, program, "gpupp_fold");
  return built_.emplace(variant, Kernels{std::move(program), std::move(run), std::move(fold)}).first->second;
}

std::size_t group_size(const Device& device, const Kernel& kernel, const Folds& folds, std::size_t wanted) {
  std::size_t limit = std::min(wanted, kernel.group_limit());
  if (!folds.empty()) limit = std::min<std::size_t>(limit, device.local_bytes / 2 / folds.record_size());
  return std::bit_floor(std::max<std::size_t>(limit, 1));
}

void push_folds(Kernel& kernel, const Folds& folds, std::size_t group, cl_mem results) {
  if (folds.is_large()) {
    kernel.push_in_memory(folds.identity().data(), folds.record_size());
  } else {
    kernel.push_bytes(folds.identity().data(), folds.record_size());
  }
  kernel.push_bytes(nullptr, group * folds.record_size());
  kernel.push(results);
}

}  // namespace gpupp::detail
