#include "runtime/kernel/check.h"

#include <algorithm>
#include <iterator>
#include <tuple>

namespace gpupp::detail {
namespace {

bool is_tally(const Call& call, int number) { return (call.parameter(number).access & tally) != 0; }

/// Whether each item has a row of its own, and the same one in all these arrays.
bool have_same_rows(const Call& call, const std::vector<int>& arrays) {
  const auto rows_of = [&](int number) {
    const Parameter& parameter = call.parameter(number);
    const Argument& argument = call.argument(number);
    return std::tuple(parameter.partner, argument.data, argument.stride * parameter.type.size);
  };
  return std::ranges::all_of(arrays, [&](int number) {
    return has_row_for_each_item(call, number) && rows_of(number) == rows_of(arrays.front());
  });
}

}  // namespace

Checks::Checks(const Call& call, const std::vector<Region>& regions, bool doubts_independence) : call_(call) {
  if (call.is_exact()) return;
  const bool is_doubted = call.procedure.is_independent && doubts_independence;
  for (int number = 0; number < call.size(); ++number) {
    const Argument& argument = call.argument(number);
    if (argument.may_stray) array(number).is_bounded = true;
    if (argument.may_meet || (is_doubted && call.is_array(number) && call.may_write(number)))
      array(number).may_meet = true;
  }
  for (const Region& region : regions)
    if (region.is_written() && (region.parameters.size() > 1 || !arrays_.empty()))
      add_region(region, call.procedure.is_independent && !is_doubted);
}

Checks::Array& Checks::array(int number) {
  arrays_.resize(call_.size());
  return arrays_[number];
}

void Checks::add_region(const Region& region, bool is_independent) {
  std::vector<int> members;
  std::ranges::copy_if(region.parameters, std::back_inserter(members),
                       [&](int number) { return call_.is_array(number); });
  const auto is_unproved = [&](int number) { return !arrays_.empty() && arrays_[number].may_meet; };
  const bool is_overlapped =
      members.size() > 1 && (std::ranges::any_of(members, is_unproved) || !have_same_rows(call_, members));
  const bool is_shadowed =
      (is_overlapped && !is_independent) || std::ranges::any_of(members, [&](int number) {
        return is_unproved(number) && !is_tally(call_, number);
      });
  const bool has_tally = std::ranges::any_of(members, [&](int number) { return is_tally(call_, number); });
  bool has_updates = false;
  for (const int number : members) {
    if (is_overlapped && is_tally(call_, number)) array(number).may_meet = true;
    needs_order_ |= is_shadowed || is_unproved(number);
    if (!is_shadowed) continue;
    Array& member = array(number);
    member.is_shadowed = true;
    member.is_overlapped = is_overlapped;
    // One tally may add where the other multiplies.
    member.is_exclusive = has_tally && has_updates;
    has_updates |= (call_.parameter(number).access & (tally | atomics)) != 0;
  }
}

}  // namespace gpupp::detail
