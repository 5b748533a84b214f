#include "runtime/run/thread_tallies.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "runtime/ranks.h"

namespace gpupp::detail {
namespace {

/// Copies share no cache line, and are as aligned as their arrays up to this.
constexpr std::size_t line = 128;

/// Calls `visitor` with what adds nothing, in a type whose sums wrap.
template <class Visitor>
void visit_zero(const Type& type, const Visitor& visitor) {
  if (type.scalar == Scalar::f32) return visitor(-0.0F);
  if (type.scalar == Scalar::f64) return visitor(-0.0);
  if (type.size == sizeof(std::uint32_t)) return visitor(std::uint32_t{});
  visitor(std::uint64_t{});
}

template <class T>
void add_bins(std::byte* to, const std::byte* from, std::size_t bytes, T zero) {
  for (std::size_t at = 0; at + sizeof(T) <= bytes; at += sizeof(T)) {
    T more;
    T sum;
    std::memcpy(&more, from + at, sizeof more);
    // The array's size may be an estimate, and what the loop did not touch is not its own.
    if (std::bit_cast<std::array<std::byte, sizeof(T)>>(more) ==
        std::bit_cast<std::array<std::byte, sizeof(T)>>(zero))
      continue;
    std::memcpy(&sum, to + at, sizeof sum);
    sum += more;
    std::memcpy(to + at, &sum, sizeof sum);
  }
}

/// Clearing and adding the copies must not outweigh the items.
bool are_affordable(const Call& call, std::size_t bytes) {
  constexpr double most_bytes = 1 << 30;
  const bool has_inner_loop = std::ranges::any_of(call.procedure.marks, &Mark::loop);
  const double bytes_an_item = has_inner_loop ? 4096 : 16;
  return static_cast<double>(bytes) * host_threads() <=
         std::min(most_bytes, bytes_an_item * static_cast<double>(call.launch.items));
}

}  // namespace

ThreadTallies::ThreadTallies(const Call& call, const std::vector<Region>& regions, const Checks& checks)
    : call_(call), needs_order_(checks.needs_order()) {
  if (!needs_order_) return;
  std::vector<Tally> tallies;
  for (const Region& region : regions) {
    for (const int number : region.parameters) {
      const Checks::Array& array = checks.arrays()[number];
      if (!array.may_meet && !array.is_shadowed) continue;
      // An access beyond a stated size would leave the copy.
      if ((call.parameter(number).access & per_thread) == 0 || array.is_shadowed || array.is_bounded ||
          region.parameters.size() > 1)
        return;
      tallies.push_back({number, region.bytes, bytes_a_thread_});
      bytes_a_thread_ += (parts(region.bytes.size(), line) + 2) * line;
    }
  }
  if (!are_affordable(call, bytes_a_thread_)) return;
  tallies_ = std::move(tallies);
  needs_order_ = false;
}

void ThreadTallies::start(int threads) {
  if (tallies_.empty()) return;
  memory_ = std::make_unique_for_overwrite<std::byte[]>(bytes_a_thread_ * threads);
  is_open_.assign(threads, 0);
}

std::byte* ThreadTallies::copy_of(const Tally& tally, int thread) const {
  std::byte* room = &memory_[bytes_a_thread_ * thread + tally.place];
  return room +
         (reinterpret_cast<std::uintptr_t>(tally.bytes.begin) - reinterpret_cast<std::uintptr_t>(room)) %
             line;
}

void ThreadTallies::open(int thread, std::vector<void*>& entries) {
  if (tallies_.empty()) return;
  const bool is_new = std::exchange(is_open_[thread], 1) == 0;
  for (const Tally& tally : tallies_) {
    std::byte* copy = copy_of(tally, thread);
    visit_zero(call_.parameter(tally.parameter).type, [&](auto zero) {
      for (std::size_t at = 0; is_new && at < tally.bytes.size(); at += sizeof zero)
        std::memcpy(copy + at, &zero, sizeof zero);
    });
    entries[tally.parameter] =
        copy - (tally.bytes.begin - static_cast<std::byte*>(call_.argument(tally.parameter).data));
  }
}

void ThreadTallies::commit() {
  constexpr std::size_t piece = 1 << 16;
  for (const Tally& tally : tallies_) {
    const std::size_t bytes = tally.bytes.size();
#pragma omp parallel for num_threads(host_threads()) if (bytes > piece && is_open_.size() > 1)
    for (std::size_t at = 0; at < bytes; at += piece) {
      visit_zero(call_.parameter(tally.parameter).type, [&](auto zero) {
        for (int thread = 0; thread < std::ssize(is_open_); ++thread)
          if (is_open_[thread] != 0)
            add_bins(tally.bytes.begin + at, copy_of(tally, thread) + at, std::min(piece, bytes - at), zero);
      });
    }
  }
  is_open_.clear();
}

}  // namespace gpupp::detail
