#include "runtime/kernel/local_tallies.h"

#include <algorithm>
#include <bit>

namespace gpupp::detail {
namespace {

constexpr std::size_t words_a_tally = 4;
/// A copy for each lane is the most that helps.
constexpr std::size_t most_copies = 32;
/// Beyond this for each work-item, further copies would crowd out work-groups.
constexpr std::size_t comfortable_bytes = 200;

const char* bin_type(const Type& type) {
  if (type.scalar == Scalar::f32) return "float";
  if (type.scalar == Scalar::f64) return "double";
  return type.size == sizeof(cl_uint) ? "unsigned int" : "unsigned long";
}

}  // namespace

std::string tally_definitions(const Call& call, const std::vector<int>& parameters) {
  std::string text;
  std::string tallies;
  for (int number = 0; number < call.size(); ++number) {
    if (!call.is_array(number)) continue;
    const std::string name = std::to_string(number);
    const bool is_local = std::ranges::find(parameters, number) != parameters.end();
    text += "#define gpupp_add_" + name + (is_local ? " GPUPP_ADD_LOCALLY\n" : " GPUPP_ADD_GLOBALLY\n");
    if (is_local) tallies += " gpupp_each(" + name + ", " + bin_type(call.parameter(number).type) + ')';
  }
  return tallies.empty() ? text : text + "#define GPUPP_EACH_TALLY(gpupp_each)" + tallies + '\n';
}

// Folds may take half of the local memory.
LocalTallies::LocalTallies(const Device& device, const Call& call, const std::vector<Region>& regions,
                           const Checks& checks, const Folds& folds, std::size_t spare_words)
    : room_(std::min<std::size_t>(device.local_bytes, 48 << 10) * (folds.empty() ? 7 : 3) / 8) {
  if (checks.arrays().empty()) return;
  for (const Region& region : regions) {
    const int number = region.parameters.front();
    const Parameter& parameter = call.parameter(number);
    const Checks::Array& array = checks.arrays()[number];
    if (region.parameters.size() > 1 || region.is_sliced || parameter.role != Role::global ||
        (parameter.access & sums) == 0 || !array.may_meet || array.is_shadowed)
      continue;
    const std::size_t size = parameter.type.size;
    const cl_long first = region.bytes.begin - static_cast<std::byte*>(call.argument(number).data);
    const bool fits =
        bytes_ + region.bytes.size() <= room_ && (tallies_.size() + 1) * words_a_tally < spare_words;
    if (!fits || first % static_cast<cl_long>(size) != 0 || region.bytes.size() < size) continue;
    tallies_.push_back({number, first, static_cast<cl_uint>(region.bytes.size() / size), size});
    bytes_ += region.bytes.size();
  }
  std::ranges::sort(tallies_, {}, &Tally::parameter);
}

std::vector<int> LocalTallies::parameters() const {
  std::vector<int> numbers(tallies_.size());
  std::ranges::transform(tallies_, numbers.begin(), &Tally::parameter);
  return numbers;
}

void LocalTallies::push(Kernel& kernel, std::size_t group, cl_uint turns, bool has_inner_loop) const {
  if (empty()) return;
  const std::size_t that_fit = std::min(room_, comfortable_bytes * group) / bytes_;
  // Cells that outnumber their updates are not worth clearing.
  const std::size_t most_cells = has_inner_loop ? room_ : 2 * group * turns;
  for (const Tally& tally : tallies_) {
    const auto copies = static_cast<cl_uint>(
        std::bit_floor(std::clamp<std::size_t>(std::min(that_fit, most_cells / tally.bins), 1, most_copies)));
    kernel.push_bytes(nullptr, tally.bin_bytes * tally.bins * copies);
    kernel.push(tally.first, tally.bins, copies);
  }
  kernel.push(turns);
}

}  // namespace gpupp::detail
