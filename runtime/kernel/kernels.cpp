#include "runtime/kernel/kernels.h"

#include <algorithm>
#include <bit>
#include <cctype>

#include "runtime/failure.h"

namespace gpupp::detail {
namespace {

bool has_word(std::string_view text, std::string_view word) {
  const auto is_in_name = [&](std::size_t at) {
    return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
  };
  for (auto at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1))
    if (!is_in_name(at - 1) && !is_in_name(at + word.size())) return true;
  return false;
}

}  // namespace

Kernels& KernelSet::get(Session& session, const Call& call, const Folds& folds, const Variant& variant,
                        BuildCounts& counts) {
  if (const auto found = built_.find(variant); found != built_.end()) return found->second;
  const std::string source = kernel_source(call, folds, variant);
  if (!session.device().has_double && has_word(source, "double"))
    throw Failure("the loop uses double, which this device lacks; use float, or GPUPP_DEVICE=host");
  Program program = build_program(session, source, counts);
  Kernel run(session, program, "gpupp_run");
  std::optional<Kernel> fold;
  if (!folds.empty()) fold.emplace(session, program, "gpupp_fold");
  return built_
      .emplace(variant, Kernels{std::move(program), std::move(run), std::move(fold),
                                has_assertions(call.procedure), has_word(call.procedure.source, "printf")})
      .first->second;
}

std::size_t group_size(const Device& device, const Kernel& kernel, const Folds& folds, std::size_t wanted) {
  std::size_t limit = std::min(wanted, kernel.group_limit());
  if (!folds.empty()) limit = std::min<std::size_t>(limit, device.local_bytes / 2 / folds.record_size());
  return std::bit_floor(std::max<std::size_t>(limit, 1));
}

void push_folds(Kernel& kernel, const Folds& folds, std::size_t group, cl_mem results) {
  kernel.push_bytes(folds.identity().data(), folds.record_size());
  kernel.push_bytes(nullptr, group * folds.record_size());
  kernel.push(results);
}

}  // namespace gpupp::detail
