// Intervals and footprints, against brute force and on the loops that they must prove.
#include "gpupp/footprint.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <map>
#include <random>
#include <set>
#include <vector>

namespace gpupp::detail {
namespace {

Level loop(Wide first, Wide end, Wide step = 1) {
  return {first, step, (end - first + step - 1) / step, false};
}

Stride along(const Level& level, int number, Wide bytes) { return {bytes, values_in(level), number}; }

bool holds(const Interval& values, Wide value) { return values.low <= value && value <= values.high; }

bool operator==(const Interval& a, const Interval& b) {
  return a.is_known == b.is_known && a.low == b.low && a.high == b.high;
}

TEST(Interval, ArithmeticHoldsEveryResult) {
  std::vector<Interval> all;
  for (int low = -5; low <= 5; ++low)
    for (int high = low; high <= 5; ++high) all.emplace_back(low, high);
  for (const Interval& a : all)
    for (const Interval& b : all) {
      std::set<Wide> sums;
      std::set<Wide> products;
      std::set<Wide> quotients;
      for (Wide x = a.low; x <= a.high; ++x)
        for (Wide y = b.low; y <= b.high; ++y) {
          sums.insert(x + y);
          products.insert(x * y);
          if (y == 0) continue;
          quotients.insert(x / y);
          ASSERT_TRUE(holds(remainder(a, b), x % y));
        }
      const auto is_hull = [](const Interval& result, const std::set<Wide>& values) {
        return values.empty() ? result.is_empty() : result == Interval(*values.begin(), *values.rbegin());
      };
      ASSERT_TRUE(is_hull(a + b, sums) && is_hull(a * b, products) && is_hull(quotient(a, b), quotients));
    }
  EXPECT_TRUE(remainder(Interval(0, 999), 10) == Interval(0, 9));
  EXPECT_TRUE(remainder(Interval(-13, -12), 10) == Interval(-3, -2));
}

TEST(Interval, HasEdges) {
  const Interval unknown = Interval::unknown();
  const Interval huge = ~0ULL;
  EXPECT_FALSE((huge * huge).is_known || (unknown + 1).is_known || (at_least(0) + 1).is_known);
  EXPECT_TRUE((unknown * Interval(1, 0)).is_empty() && between(5, 4).is_empty());
  EXPECT_TRUE(between(Interval(1, 2), Interval(7, 9)) == Interval(1, 9));
  EXPECT_TRUE(intersection(intersection(unknown, at_least(Interval(2, 4))), at_most(8)) == Interval(2, 8));
  EXPECT_TRUE(intersection(Interval(0, 9), at_most(unknown)) == Interval(0, 9));
  EXPECT_TRUE(fits(huge, 64, false) && fits(Interval(-128, 127), 8, true) && fits(Interval(1, 0), 8, false));
  EXPECT_FALSE(fits(huge, 64, true) || fits(-1, 8, false) || fits(unknown, 64, true) ||
               fits(at_least(0), 64, true));
}

TEST(Footprint, KnowsNothingOfWhatWrapsOrOverflows) {
  const Level wrapping = level_of(Progression<unsigned char>{250, 10, 1});
  const Level down = level_of(Progression<unsigned>{9, 10, -1});
  EXPECT_TRUE(wrapping.wraps && values_in(down) == Interval(0, 9));
  const Walk plain{Touch::writes, true, 0, 4, {along(down, 0, 4)}};
  for (const Footprint& footprint :
       {footprint_of({wrapping}, {{Touch::writes, true, 0, 4, {{4, {0, 255}, 0}}}}, true, 4, 0),
        footprint_of({down}, {plain}, false, 4, 0), footprint_of({}, {}, false, 1, -1),
        footprint_of({down}, {plain, {Touch::reads, false, Interval::unknown(), 4}}, true, 4, 0),
        footprint_of({down}, {{Touch::writes, true, 0, 4, {along(down, 0, Wide{1} << 58)}}}, true, 4, 0)})
    EXPECT_TRUE(!footprint.is_known && footprint.may_meet && footprint.row == 0 && footprint.sure_end == 0);
  EXPECT_FALSE(footprint_of({loop(3, 4)}, {plain}, false, 4, 0).may_meet);
  const Footprint triples =
      footprint_of({down}, {{Touch::reads, true, -4, 4, {along(down, 0, 4)}}}, true, 3, -1);
  EXPECT_TRUE(triples.first == -2 && triples.end == 12);
  EXPECT_EQ(footprint_of({wrapping}, {{Touch::reads, true, 8, 4}}, true, 4, -1).end, 3);
}

TEST(Footprint, ProvesTheUsualLoops) {
  for (const Wide n : {7, 1000, 1001, 100000}) {
    const Level i = loop(0, n);
    const Interval inner(0, n - 1);
    const auto is_free = [](std::initializer_list<Level> levels, std::initializer_list<Walk> walks) {
      return !footprint_of(levels, walks, true, 8, -1).may_meet;
    };
    const Walk row{Touch::writes, true, 0, 8, {along(i, 0, 8 * n), {8, inner}}};
    const Footprint rows =
        footprint_of({i}, {row, {Touch::covers, true, 0, 8, {along(i, 0, 8 * n), {8, inner}}}}, true, 8, 0);
    EXPECT_TRUE(rows.row == n && rows.is_overwritten && rows.is_exact && rows.end == n * n && !rows.may_meet);
    EXPECT_TRUE(is_free({i}, {{Touch::writes, true, 0, 8, {along(i, 0, 8), {8 * n, inner}}}}));

    const auto element = [](Touch touch, const Level& level, Wide factor, Wide offset) {
      return Walk{touch, true, 8 * offset, 8, {along(level, 0, 8 * factor)}};
    };
    EXPECT_TRUE(is_free({i}, {element(Touch::writes, i, 2, 0), element(Touch::reads, i, 2, 1)}));
    EXPECT_TRUE(is_free({i}, {element(Touch::writes, i, 1, 0), element(Touch::reads, i, 1, n)}));
    EXPECT_FALSE(is_free({i}, {element(Touch::writes, i, 1, 0), element(Touch::reads, i, 1, n - 1)}));
    const Level half = loop(0, n / 2);
    EXPECT_TRUE(
        is_free({half}, {element(Touch::writes, half, 1, 0), element(Touch::writes, half, -1, n - 1)}));
    const Level red = loop(1, n - 1, 2);
    EXPECT_TRUE(is_free({red}, {element(Touch::writes, red, 1, 0), element(Touch::reads, red, 1, -1),
                                element(Touch::reads, red, 1, 1)}));

    const Wide k = n / 3;
    const Level below = loop(k + 1, n);
    const Stride columns{8, {k, n - 1}};
    EXPECT_TRUE(is_free({below}, {{Touch::writes, true, 0, 8, {along(below, 0, 8 * n), columns}},
                                  {Touch::reads, true, 0, 8, {along(below, 0, 8 * n), columns}},
                                  {Touch::reads, true, 8 * n * k, 8, {columns}}}));

    const Level side = loop(1, n + 1);
    const Wide x = 8;
    const Wide y = x * (n + 2);
    const Wide z = y * (n + 2);
    const auto cell = [&](Touch touch) {
      return Walk{touch, true, 0, 8, {along(side, 0, z), along(side, 1, y), along(side, 2, x)}};
    };
    EXPECT_TRUE(is_free({side, side, side}, {cell(Touch::writes), cell(Touch::reads)}));

    const auto face = [&](Touch touch, Wide start, Wide a, Wide b) {
      return Walk{touch, true, start, 8, {along(side, 0, b), along(side, 1, a)}};
    };
    const auto to = Touch::writes;
    const auto from = Touch::reads;
    EXPECT_TRUE(
        is_free({side, side}, {face(to, 0, y, z), face(from, n * x, y, z), face(to, 0, x, z),
                               face(from, n * y, x, z), face(to, 0, x, y), face(from, n * z, x, y),
                               face(to, (n + 1) * x, y, z), face(from, x, y, z), face(to, (n + 1) * y, x, z),
                               face(from, y, x, z), face(to, (n + 1) * z, x, y), face(from, z, x, y)}));
  }
}

/// A nest of two loops with three walks, small enough to run.
class Nest {
 public:
  explicit Nest(std::mt19937& random) : random_(random) {
    for (Level& level : levels) level = {pick(-3, 3), pick(0, 1) == 0 ? 1 : pick(-3, 3), pick(1, 4), false};
    const std::array<Wide, 2> usual = {pick(0, 12) * 2, pick(-2, 4)};
    for (Walk& walk : walks) {
      const Wide start = pick(0, 2) == 0 ? pick(-30, 30) : pick(0, 2);
      walk = {static_cast<Touch>(pick(0, 3)), pick(0, 1) == 0, {start, start + pick(0, 5) / 4}, pick(1, 2)};
      for (int number = 0; number < 2; ++number) {
        walk.strides[number] = along(levels[number], number, pick(0, 3) == 0 ? pick(-9, 9) : usual[number]);
        if (pick(0, 5) == 0) walk.strides[number].over = {pick(-6, 2), pick(-2, 6)};
      }
      if (pick(0, 2) == 0) walk.strides[2] = {pick(-4, 6), {pick(0, 1), pick(0, 3)}};
      if (pick(0, 9) == 0) walk.strides[3] = along(levels[0], 0, pick(-2, 2));
    }
    walks[0].touch = Touch::writes;
    if (pick(0, 4) == 0) make_rows();
  }

  /// Calls `visit(walk, iteration, the outer variable, byte)`.
  template <class Visit>
  void run(const Visit& visit) const {
    for (int iteration = 0; iteration < levels[0].count * levels[1].count; ++iteration) {
      const std::array<Wide, 2> values = {levels[0].first + iteration / levels[1].count * levels[0].step,
                                          levels[1].first + iteration % levels[1].count * levels[1].step};
      for (const Walk& walk : walks) {
        Wide start = 0;
        bool is_reached = true;
        for (const Stride& stride : walk.strides) {
          if (stride.level < 0) continue;
          start += stride.bytes * values[stride.level];
          is_reached &= holds(stride.over, values[stride.level]);
        }
        const Stride& inner = walk.strides[2];
        for (Wide trip = inner.over.low; is_reached && trip <= inner.over.high; ++trip)
          for (Wide byte = walk.start.low; byte < walk.start.high + walk.bytes; ++byte)
            visit(walk, iteration, static_cast<Count>(values[0]),
                  static_cast<Count>(start + inner.bytes * trip + byte));
      }
    }
  }

  std::array<Level, 2> levels{};
  std::array<Walk, 3> walks{};

 private:
  /// All walks alike, and nearly filling their rows; the last one covers.
  void make_rows() {
    levels[1].first = pick(0, 3) / 3;
    const Wide row = 2 * pick(1, 4);
    walks[0] = {Touch::writes,
                true,
                0,
                pick(1, 2),
                {along(levels[0], 0, row), along(levels[1], 1, pick(0, 3)), {pick(1, 4), {0, pick(0, 2)}}}};
    walks[1] = walks[2] = walks[0];
    walks[2].touch = Touch::covers;
    if (pick(0, 3) == 0) walks[2].strides[pick(0, 1)].over = {pick(-3, 1), pick(0, 6)};
  }

  Wide pick(int low, int high) { return low + static_cast<int>(random_() % (high - low + 1)); }

  std::mt19937& random_;
};

std::pair<Count, Count> pairs_of(const std::set<Count>& bytes) {
  if (bytes.empty()) return {0, 0};
  return {*bytes.begin() >> 1, (*bytes.rbegin() >> 1) + 1};
}

TEST(Footprint, AgreesWithBruteForce) {
  std::mt19937 random(11);
  int free = 0;
  int proved = 0;
  int with_rows = 0;
  int overwritten = 0;
  for (int round = 0; round < 30000; ++round) {
    SCOPED_TRACE(round);
    const Nest nest(random);
    const auto ask = [&] {
      return footprint_of({nest.levels[0], nest.levels[1]}, {nest.walks[0], nest.walks[1], nest.walks[2]},
                          true, 2, 0);
    };
    const Footprint footprint = ask();
    std::set<Count> all;
    std::set<Count> sure;
    std::set<Count> written;
    std::set<Count> covered;
    std::map<Count, std::set<int>> visitors;
    bool keeps_rows = true;
    nest.run([&](const Walk& walk, int iteration, Count outer, Count byte) {
      if (walk.touch == Touch::covers) return (void)covered.insert(byte);
      all.insert(byte);
      if (walk.is_sure) sure.insert(byte);
      if (walk.touch == Touch::writes) written.insert(byte);
      if (walk.touch != Touch::reads_apart) visitors[byte].insert(iteration);
      keeps_rows &= byte >> 1 >= outer * footprint.row && byte >> 1 < (outer + 1) * footprint.row;
    });
    ASSERT_TRUE(footprint.is_known);
    ASSERT_EQ(std::pair(footprint.first, footprint.end), pairs_of(all));
    ASSERT_EQ(std::pair(footprint.sure_first, footprint.sure_end), pairs_of(sure));
    ASSERT_EQ(std::pair(footprint.written_first, footprint.written_end), pairs_of(written));
    ASSERT_EQ(footprint.is_exact, pairs_of(all) == pairs_of(sure));
    ASSERT_TRUE(footprint.row == 0 || keeps_rows);
    for (int trip = 0; footprint.is_overwritten && trip < nest.levels[0].count; ++trip)
      for (Count byte = 0; byte < 2 * footprint.row; ++byte)
        ASSERT_TRUE(
            covered.contains((nest.levels[0].first + trip * nest.levels[0].step) * 2 * footprint.row + byte));
    const bool meets = std::ranges::any_of(written, [&](Count byte) { return visitors[byte].size() > 1; });
    ASSERT_TRUE(footprint.may_meet || !meets);
    ASSERT_EQ(ask().may_meet, footprint.may_meet);
    free += meets ? 0 : 1;
    proved += footprint.may_meet ? 0 : 1;
    with_rows += footprint.row > 0 ? 1 : 0;
    overwritten += footprint.is_overwritten ? 1 : 0;
  }
  EXPECT_GT(proved, free * 0.98);
  EXPECT_GT(with_rows, 500);
  EXPECT_GT(overwritten, 50);
}

}  // namespace
}  // namespace gpupp::detail
