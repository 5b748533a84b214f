#include "bench/programs/programs.h"

#include <gpupp/resident.h>

#include <optional>
#include <stdexcept>

#include "bench/harness/measure.h"

namespace bench {

void Contest::hold(long long iterations, const Contender& gpupp, const Contender& hand,
                   const Contender& openmp, const Others& others) const {
  const auto column_of = [&](const char* column_name, const Contender& contender,
                             const std::string& balance) {
    Column column;
    column.name = column_name;
    column.device = device.name();
    column.effort = {3, 3, 6, 0.3};  // A loop builds kernels in its first three calls.
    column.prepare = [&, balance](int) {
      steer_gpupp(options.device, balance);
      contender.reset();
    };
    column.call = [&](int) {
      contender.run();
      gpupp::wait();
    };
    column.verify = [&](int) {
      if (!contender.is_right()) throw std::runtime_error("the program's own check fails");
    };
    return column;
  };
  std::vector<Column> columns = {column_of(column::gpupp, gpupp, options.balance),
                                 column_of(column::unbalanced, gpupp, "off")};
  if (hand.run) columns.push_back(column_of(column::hand, hand, options.balance));
  columns.push_back(column_of(column::openmp, openmp, options.balance));
  columns.back().device = host_name();
  columns.back().effort = slow_effort;
  for (const auto& [column_name, contender] : others) {
    Column& other = columns.emplace_back(column_of(column_name, contender, options.balance));
    if (other.name != column::host) continue;
    other.device = host_name();
    other.effort = slow_effort;
    other.prepare = [this, reset = contender.reset](int) {
      steer_gpupp("host", options.balance);
      reset();
    };
  }
  measure({name, "program", iterations}, std::move(columns), options);
}

void measure_programs(const Options& options) {
  steer_gpupp(options.device, options.balance);
  std::optional<opencl::Device> device;
  for (const ExampleProgram& program : all_programs) {
    if (!options.workloads.has(program.name)) continue;
    if (!device) device.emplace(options.hand_options);
    program.measure({program.name, *device, options});
  }
}

}  // namespace bench
