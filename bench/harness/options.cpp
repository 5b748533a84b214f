#include "bench/harness/options.h"

#include <algorithm>
#include <charconv>
#include <stdexcept>

#include "bench/harness/result.h"

namespace bench {

const char* const usage = R"(usage: gpupp-bench [options]
Lists are separated by commas. The default is everything.

  --workloads LIST     cells-pivot cells branches mandelbrot uniform drift periodic random gather
                       lognormal level photon oscillator tracer tally scatter
                       even table, and the example programs: chemistry salesman genetic wave pca,
                       and odeint if Boost was found
  --sizes LIST         iterations, as powers of two from 10 to 24 (default 14,16,18,20,22,24)
  --modes LIST         copies resident split host chunk facts program
                       Unless they are named, split, host and chunk run only at 2^20 and 2^22.
  --columns LIST       gpupp gpupp-off hand hand-pinned last-cost perfect boost openmp openmp-static
                       gpupp-host gpupp-split hand-refill cuda independent chunk-1 chunk-1024 chunk-1000000
  --device NAME        as GPUPP_DEVICE, but an OpenCL device (default: a GPU, else any)
  --balance MODE       GPUPP_BALANCE for the column gpupp (default auto)
  --hand-options TEXT  build options of the hand-written kernels (default none)
  --patience FACTOR    time each column FACTOR times as long (default 1)
  --busy CORES         keep so many cores busy with other processes (default 0)
  --full-openmp        past 2^20 iterations, run slow OpenMP loops in full instead of scaling their time
  --small              run the example programs at the size of their tests
  --output PREFIX      write PREFIX.csv, PREFIX.svg and PREFIX-sizes.svg (default benchmark)
  --from FILE.csv      measure nothing: print the tables and draw the charts of a saved run

Exit status: 0, 1 if a column failed or gave a wrong answer, 2 for wrong usage.
)";

namespace {

Choice choose(const std::string& list, const std::vector<std::string>& known) {
  Choice choice{split(list, ',')};
  for (const std::string& name : choice.names)
    if (std::ranges::find(known, name) == known.end())
      throw std::invalid_argument("unknown name '" + name + "'");
  return choice;
}

template <class Number>
Number number(const std::string& text, int least, int most) {
  Number value{};
  const char* end = text.data() + text.size();
  const auto [stop, status] = std::from_chars(text.data(), end, value);
  const bool in_range = value >= least && value <= most;
  if (status != std::errc{} || stop != end || !in_range)
    throw std::invalid_argument("'" + text + "' is not a number from " + std::to_string(least) + " to " +
                                std::to_string(most));
  return value;
}

}  // namespace

bool Choice::has(const std::string& name) const {
  return names.empty() || std::ranges::find(names, name) != names.end();
}

Options parse_options(const std::vector<std::string>& arguments, const std::vector<std::string>& workloads) {
  Options options;
  for (auto next = arguments.begin(); next != arguments.end();) {
    const std::string& option = *next++;
    const auto value = [&]() -> const std::string& {
      if (next == arguments.end()) throw std::invalid_argument(option + " needs a value");
      return *next++;
    };
    if (option == "--workloads") {
      options.workloads = choose(value(), workloads);
    } else if (option == "--sizes") {
      options.sizes.clear();
      for (const std::string& size : split(value(), ',')) options.sizes.push_back(number<int>(size, 10, 24));
    } else if (option == "--modes") {
      options.modes = choose(value(), {"copies", "resident", "split", "host", "chunk", "facts", "program"});
    } else if (option == "--columns") {
      using namespace column;
      options.columns = choose(
          value(), {gpupp, unbalanced, hand, pinned, sorted, perfect, boost, openmp, openmp_static, refill,
                    cuda, independent, host, column::split, "chunk-1", "chunk-1024", "chunk-1000000"});
    } else if (option == "--device") {
      options.device = value();
    } else if (option == "--balance") {
      options.balance = value();
    } else if (option == "--hand-options") {
      options.hand_options = value();
    } else if (option == "--patience") {
      options.patience = number<double>(value(), 0, 1000);
    } else if (option == "--busy") {
      options.busy_cores = number<int>(value(), 0, 1024);
    } else if (option == "--full-openmp") {
      options.full_openmp = true;
    } else if (option == "--small") {
      options.small = true;
    } else if (option == "--output") {
      options.output = value();
    } else if (option == "--from") {
      options.saved_csv = value();
    } else if (option == "--help") {
      options.help = true;
    } else {
      throw std::invalid_argument("unknown option '" + option + "'");
    }
  }
  return options;
}

}  // namespace bench
