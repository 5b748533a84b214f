#include "runtime/kernel/sampler.h"

#include <algorithm>

namespace gpupp::detail {
namespace {

constexpr std::size_t most_groups = 256;

}  // namespace

// The spacing is odd, so that the sample does not fall into step with the rows of a grid.
Sampler::Sampler(Session& session, List<Mark> marks, Count items, std::size_t lanes)
    : session_(session),
      marks_(marks),
      lanes_(lanes),
      spacing_(parts(items, lanes * most_groups) | 1),
      groups_(parts(items, lanes * spacing_)),
      passes_(session.borrow_zeroed(count() * sizeof(float))) {}

LaneSample Sampler::read() const {
  std::vector<float> passes(count());
  session_.read_now(passes_, passes.data(), passes.size() * sizeof(float));
  const std::size_t lanes = lanes_;
  constexpr std::size_t pictured_groups = 64;
  const std::size_t pictured_spacing = parts(groups_, pictured_groups);
  LaneSample sample;
  sample.lanes = static_cast<int>(lanes);
  sample.useful_passes.resize(marks_.size);
  sample.spent_passes.resize(marks_.size);
  double useful = 0;
  double spent = 0;
  for (std::size_t group = 0; group < groups_; ++group) {
    std::vector<float> costs(lanes);
    for (int mark = 0; mark < marks_.size; ++mark) {
      float most = 0;
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        const float count = passes[(group * lanes + lane) * marks_.size + mark];
        most = std::max(most, count);
        sample.useful_passes[mark] += count;
        costs[lane] += count * marks_[mark].weight;
      }
      sample.spent_passes[mark] += static_cast<double>(most) * lanes;
    }
    if (group % pictured_spacing == 0) sample.costs.insert(sample.costs.end(), costs.begin(), costs.end());
  }
  for (int mark = 0; mark < marks_.size; ++mark) {
    useful += sample.useful_passes[mark] * marks_[mark].weight;
    spent += sample.spent_passes[mark] * marks_[mark].weight;
  }
  if (spent > 0) sample.lane_use = useful / spent;
  return sample;
}

}  // namespace gpupp::detail
