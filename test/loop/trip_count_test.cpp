#include "gpupp/trip_count.h"

#include <gtest/gtest.h>

#include <atomic>
#include <climits>
#include <cstdint>
#include <optional>
#include <random>
#include <string>

namespace gpupp::detail {
namespace {

constexpr Site site{"in.cpp", 7};

template <class Call>
std::string failure_of(Call call) {
  try {
    call();
  } catch (const error& failure) {
    return failure.what();
  }
  return "";
}

/// Runs the header itself. Nothing if it overflows or goes on for long.
template <Relation relation, class Index, class Offset, class Bound>
std::optional<Count> run_header(Index& i, Offset offset, Bound bound, int step) {
  for (Count trips = 0; trips < 600; ++trips) {
    decltype(i + offset) left;
    if (__builtin_add_overflow(i, offset, &left) && std::is_signed_v<decltype(left)>) return std::nullopt;
    if (!compare<relation>(left, bound)) return trips;
    decltype(i + step) next;
    if (__builtin_add_overflow(i, step, &next) && std::is_signed_v<decltype(next)>) return std::nullopt;
    i = static_cast<Index>(next);
  }
  return std::nullopt;
}

/// A value near zero or near one of the places where some type wraps.
template <class T>
T near_an_edge(std::mt19937_64& random) {
  constexpr std::uint64_t edges[] = {0, 0, 0, 128, 256, 1ULL << 31, 1ULL << 32, 1ULL << 63};
  const std::uint64_t bits = edges[random() % std::size(edges)] + random() % 81 - 40;
  if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(static_cast<std::int64_t>(bits)) + static_cast<T>(random() % 2) / 2;
  } else {
    return static_cast<T>(bits);
  }
}

template <Relation relation, class Index, class Offset, class Bound>
void compare_with_header(std::mt19937_64& random, int& loops_that_ran) {
  for (int round = 0; round < 1500; ++round) {
    const auto first = near_an_edge<Index>(random);
    const auto bound = near_an_edge<Bound>(random);
    const auto offset = static_cast<Offset>(random() % 3);
    const int step = static_cast<int>(random() % 9) - 4;
    Index expected = first;
    const auto trips = run_header<relation>(expected, offset, bound, step);
    if (!trips) continue;
    Index variable = first;
    const auto values = count_trips<relation>(site, variable, up_by(offset), bound, up_by(step));
    ASSERT_TRUE(values.count == *trips && variable == expected)
        << +first << " + " << offset << " against " << +bound << " by " << step << ": " << values.count;
    loops_that_ran += *trips > 0;
  }
}

template <class Index, class Offset, class Bound>
void compare_all_relations() {
  std::mt19937_64 random(1);
  int loops_that_ran = 0;
  compare_with_header<Relation::less, Index, Offset, Bound>(random, loops_that_ran);
  compare_with_header<Relation::less_equal, Index, Offset, Bound>(random, loops_that_ran);
  compare_with_header<Relation::greater, Index, Offset, Bound>(random, loops_that_ran);
  compare_with_header<Relation::greater_equal, Index, Offset, Bound>(random, loops_that_ran);
  compare_with_header<Relation::not_equal, Index, Offset, Bound>(random, loops_that_ran);
  EXPECT_GT(loops_that_ran, 100);
}

TEST(TripCount, IsThatOfTheHeaderItself) {
  compare_all_relations<int, int, int>();
  compare_all_relations<int, int, std::size_t>();
  compare_all_relations<int, unsigned, long>();
  compare_all_relations<unsigned, int, int>();
  compare_all_relations<std::uint8_t, int, int>();
  compare_all_relations<std::int8_t, int, unsigned>();
  compare_all_relations<std::uint64_t, int, std::uint64_t>();
  compare_all_relations<long, int, float>();
  compare_all_relations<int, int, double>();
}

TEST(TripCount, GoesPast32Bits) {
  long long i = -5;
  EXPECT_EQ(count_trips<Relation::less>(site, i, up_by(0), 3'000'000'000'000'000'000LL, up_by(3)).count,
            1'000'000'000'000'000'002LL);
  EXPECT_EQ(i, 3'000'000'000'000'000'001LL);
}

TEST(TripCount, FollowsACastInTheCondition) {
  int i = 9;
  EXPECT_EQ(count_trips<Relation::less>(site, i, ConvertedTo<unsigned>{}, 10L, down_by(1)).count, 10);
  EXPECT_EQ(i, -1);
}

TEST(TripCount, WalksForAFractionalStepOrABoundOfClassType) {
  int i = 0;
  const std::atomic<int> bound = 9;
  const auto values = count_trips<Relation::less>(site, i, up_by(0), bound, up_by(2.5));
  EXPECT_EQ(values.count, 5);
  EXPECT_EQ(values.step, 2);
  i = -3;
  EXPECT_EQ(failure_of([&] { count_trips<Relation::less>(site, i, up_by(0), 9, up_by(1.5)); }),
            "in.cpp:7: rounding moves the loop variable by uneven steps; make the step an integer");
}

TEST(TripCount, RefusesAHeaderThatCannotEnd) {
  const std::string endless =
      "in.cpp:7: the loop never ends: its condition holds for every value that its variable takes";
  unsigned down = 5;
  EXPECT_EQ(failure_of([&] { count_trips<Relation::greater_equal>(site, down, up_by(0), 0, down_by(1)); }),
            endless);
  int i = 0;
  EXPECT_EQ(failure_of([&] { count_trips<Relation::less>(site, i, up_by(0), 5, up_by(0)); }), endless);
  EXPECT_EQ(failure_of([&] { count_trips<Relation::less_equal>(site, i, up_by(0), INT_MAX, up_by(1)); }),
            "in.cpp:7: the loop variable overflows before the loop ends; give it a wider type");
  std::uint64_t wide = 0;
  EXPECT_EQ(failure_of([&] { count_trips<Relation::less>(site, wide, up_by(0), UINT64_MAX, up_by(1)); }),
            "in.cpp:7: the loop has 2^63 iterations or more");
}

}  // namespace
}  // namespace gpupp::detail
