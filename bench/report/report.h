// Tables on standard output, and charts. All of them show the same for a saved run as for a fresh one.
#ifndef GPUPP_BENCH_REPORT_H
#define GPUPP_BENCH_REPORT_H

#include <string>

#include "bench/harness/result.h"

namespace bench {

/// Every figure of one row's columns.
void print_row(const Results& results);

/// A line for each row that has a hand-written column, and then the faults.
void print_summary(const Results& results);

/// Each speed target that the results can judge, as met or missed.
void print_targets(const Results& results);

/// Bars for each workload at the size nearest to 2^20.
void draw_headline(const Results& results, const std::string& path);

/// A panel for each workload and mode, over all sizes.
void draw_sizes(const Results& results, const std::string& path);

/// The devices that the results come from, as "A and B".
std::string devices_of(const Results& results);

}  // namespace bench

#endif
