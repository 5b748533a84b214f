// Float division and square root give the host's bits, at the edges of the format too. No product here feeds
// a sum inexactly, so fused multiply-add changes nothing.
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <vector>

#include "gpu_parallelize.h"

namespace {

using Results = std::array<float, 10>;

Results results_of(std::uint32_t bits) {
  const auto any = std::bit_cast<float>(bits);
  const auto whole = static_cast<float>(static_cast<std::int32_t>(bits * 2654435761U) >> bits % 32);
  const float draw = static_cast<float>(bits * 747796405U >> 8) * 0x1p-24F;
  return {std::sqrt(any),        any / 1.8F,
          whole / 1.8F,          -draw / 255.0F,
          0.19F / (draw + 0.1F), whole / (draw + 3.0F),
          whole * 0x1p-126F / 6, whole * 0x1p96F / 0.3F,
          draw / (whole + 1.0F), (0.19F / (draw + 0.1F) - 1.5F) / 1.8F};
}

bool is_same(float a, float b) {
  return std::bit_cast<std::uint32_t>(a) == std::bit_cast<std::uint32_t>(b) ||
         (std::isnan(a) && std::isnan(b));
}

}  // namespace

int main() {
  std::vector<std::uint32_t> inputs;
  for (std::uint32_t top = 0; top < 512; top++) {
    for (const std::uint32_t digits : {0U, 1U, 2U, 3U, 0x400000U, 0x7ffffeU, 0x7fffffU})
      inputs.push_back(top << 23 | digits);
    for (std::uint32_t k = 0; k < 200; k++) inputs.push_back(top << 23 | (top * 200 + k) * 2246822519U >> 9);
  }
  std::vector<Results> found(inputs.size());
  gpu for (std::size_t i = 0; i < inputs.size(); i++) found[i] = results_of(inputs[i]);
  int wrong = 0;
  for (std::size_t i = 0; i < inputs.size(); i++) {
    const Results expected = results_of(inputs[i]);
    for (std::size_t k = 0; k < expected.size(); k++)
      if (!is_same(found[i][k], expected[k]) && ++wrong < 10)
        std::printf("result %zu of %#x: %a, not %a\n", k, inputs[i], found[i][k], expected[k]);
  }
  return wrong != 0;
}
