// What one column of the benchmark measured, and the CSV file that all reports are made from.
#ifndef GPUPP_BENCH_RESULT_H
#define GPUPP_BENCH_RESULT_H

#include <string>
#include <vector>

namespace bench {

/// The columns' names, as the command line and the CSV file spell them.
namespace column {
inline constexpr auto gpupp = "gpupp";
inline constexpr auto unbalanced = "gpupp-off";
inline constexpr auto hand = "hand";
inline constexpr auto pinned = "hand-pinned";
inline constexpr auto sorted = "last-cost";
inline constexpr auto perfect = "perfect";
inline constexpr auto refill = "hand-refill";
inline constexpr auto cuda = "cuda";
inline constexpr auto independent = "independent";
inline constexpr auto boost = "boost";
inline constexpr auto openmp = "openmp";
inline constexpr auto openmp_static = "openmp-static";
inline constexpr auto host = "gpupp-host";
inline constexpr auto split = "gpupp-split";
}  // namespace column

/// Columns of one row compute the same thing and are compared with each other.
struct Row {
  std::string workload;
  std::string mode;
  long long iterations = 0;
  bool operator==(const Row&) const = default;
};

struct Result {
  Row row;
  std::string column;
  std::string device;
  int calls = 0;    ///< How many calls the steady state's figures come from.
  double mean = 0;  ///< Milliseconds for a call; in the mode "facts", the quantity that the column names.
  double median = 0;
  std::vector<double> first_calls;
  bool estimated = false;  ///< Timed on a part of the iterations, and scaled.
  std::string fault;       ///< Empty if the column ran and its answers were right.
  std::string note;
};

using Results = std::vector<Result>;

/// The column's result in that row, or null if it did not run or failed.
const Result* find(const Results& results, const Row& row, const std::string& column);

/// The rows, in order of first appearance.
std::vector<Row> rows_of(const Results& results);

void start_csv(const std::string& path);
void append_csv(const std::string& path, const Results& results);
Results read_csv(const std::string& path);

std::vector<std::string> split(const std::string& text, char separator);

/// "2^20" for a power of two, and plain digits otherwise.
std::string count_text(long long count);

}  // namespace bench

#endif
