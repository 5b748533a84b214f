// Which columns each mode of a workload has.
#include "bench/workloads/rows.h"

#include <gpupp/resident.h>

#include <cmath>
#include <limits>
#include <utility>

#include "bench/harness/measure.h"
#include "bench/rivals/cuda.h"
#include "bench/rivals/hand_written.h"
#include "bench/workloads/checker.h"

namespace bench {
namespace {

/// Past this, a heavy loop on host threads runs only its first iterations. They are a fair sample: the inputs
/// are drawn independently, and the Mandelbrot picture repeats.
constexpr int most_host_iterations = 1 << 20;

/// One workload's arrays, and columns that compute on them.
class Columns {
 public:
  Columns(const Workload& workload, Arrays& arrays, Checker& checker, const Options& options)
      : workload_(workload), arrays_(arrays), checker_(checker), options_(options) {}

  [[nodiscard]] Verify verify_all() const {
    return [*this](int step) { checker_.verify(arrays_, step, arrays_.size()); };
  }

  Column on_device(const std::string& name, Loop loop, const std::string& device) const {
    Column column = running(name, loop, arrays_.size());
    column.device = device;
    column.effort = name == column::unbalanced ? fixed_effort : learning_effort;
    const std::string balance = name == column::unbalanced ? "off" : options_.balance;
    column.prepare = [*this, balance](int) { steer_gpupp(options_.device, balance); };
    return column;
  }

  Column on_host(const std::string& name, Loop loop) const {
    const int n = arrays_.size();
    const int count = workload_.heavy && !options_.full_openmp ? std::min(n, most_host_iterations) : n;
    Column column = running(name, loop, count);
    column.device = host_name();
    column.effort = workload_.heavy && n >= 1 << 18 ? slow_effort : fixed_effort;
    column.scale = static_cast<double>(n) / count;
    if (count < n) column.note = "scaled from " + count_text(count) + " iterations";
    column.prepare = [*this](int) { steer_gpupp("host", options_.balance); };
    return column;
  }

 private:
  Column running(const std::string& name, Loop loop, int count) const {
    Column column;
    column.name = name;
    column.call = [*this, loop, count](int step) {
      loop(count, step, arrays_.x.data(), arrays_.y.data(), arrays_.cost.data());
    };
    column.poison = [*this] { arrays_.poison(); };
    column.verify = [*this, count](int step) { checker_.verify(arrays_, step, count); };
    return column;
  }

  const Workload& workload_;
  Arrays& arrays_;
  Checker& checker_;
  const Options& options_;
};

/// The rows of one workload at one size that involve the device.
class DeviceRows {
 public:
  DeviceRows(const opencl::Device& device, const Workload& workload, Arrays arrays, const Options& options)
      : device_(device),
        workload_(workload),
        options_(options),
        arrays_(std::move(arrays)),
        hand_(device, workload, arrays_),
        checker_(workload, [this](int step) { return hand_.reference(step); }),
        make_(workload, arrays_, checker_, options) {}

  void copies() {
    add_gpupp(column::gpupp, workload_.annotated[copies_site]);
    add_gpupp(column::unbalanced, workload_.annotated[copies_off_site]);
    add_hand(column::hand, Order::source, Transfer::ordinary);
    add_hand(column::pinned, Order::source, Transfer::pinned);
    add_hand(column::sorted, Order::last_cost, Transfer::pinned);
    add_hand(column::perfect, Order::perfect, Transfer::pinned);
    add_boost(false);
    columns_.push_back(make_.on_host(column::openmp, workload_.openmp_dynamic));
    measure_as("copies");
  }

  void resident() {
    steer_gpupp(options_.device, options_.balance);
    // The rivals write into arrays_ behind gpupp's back, so gpupp gets arrays of its own.
    Arrays kept = arrays_;
    gpupp::resident x(kept.x);
    gpupp::resident y(kept.y);
    gpupp::resident cost(kept.cost);
    const Columns make(workload_, kept, checker_, options_);
    columns_ = {make.on_device(column::gpupp, workload_.annotated[resident_site], device_.name()),
                make.on_device(column::unbalanced, workload_.annotated[resident_off_site], device_.name())};
    columns_.back().prepare(0);
    columns_.back().call(0);  // So that a first call finds the arrays on the device, as the rivals' do.
    for (Column& column : columns_) {
      column.call = [loop = column.call](int step) {
        loop(step);
        gpupp::wait();
      };
      column.poison = [&] {
        kept.poison();
        y.to_device();
        cost.to_device();
      };
      column.verify = [&](int step) {
        y.to_host();
        cost.to_host();
        make.verify_all()(step);
        y.to_device();
        cost.to_device();
      };
    }
    add_hand(column::hand, Order::source, Transfer::none);
    add_hand(column::sorted, Order::last_cost, Transfer::none);
    add_hand(column::perfect, Order::perfect, Transfer::none);
    if (workload_.refill != nullptr && options_.columns.has(column::refill))
      columns_.push_back(hand_.refill_column(make_.verify_all()));
    add_cuda();
    add_boost(true);
    measure_as("resident");
  }

  void chunks() {
    for (const auto& [name, loop] : workload_.chunks) add_gpupp(name, loop);
    add_hand(column::hand, Order::source, Transfer::ordinary);
    measure_as("chunk");
  }

  void split(const std::string& note) {
    add_gpupp(column::gpupp, workload_.annotated[device_site]);
    columns_.push_back(make_.on_host(column::host, workload_.annotated[host_site]));
    if (!workload_.heavy) columns_.back().effort = {2, 6, 300, 0.2};
    add_gpupp(column::split, workload_.split);
    columns_.back().device += " and " + host_name();
    columns_.back().note = note;
    measure_as("split");
  }

 private:
  void add_gpupp(const std::string& name, Loop loop) {
    columns_.push_back(make_.on_device(name, loop, device_.name()));
  }

  void add_hand(const char* name, Order order, Transfer transfer) {
    if (options_.columns.has(name))
      columns_.push_back(hand_.column(name, order, transfer, make_.verify_all()));
  }

  void add_cuda() {
#ifdef GPUPP_BENCH_CUDA
    if (!options_.columns.has(column::cuda)) return;
    const CudaKernel kernel = cuda_kernel(workload_.name, arrays_.x);
    if (!kernel.run) return;
    Column& column = columns_.emplace_back();
    column.name = column::cuda;
    column.device = kernel.device;
    column.call = kernel.run;
    column.poison = kernel.poison;
    column.verify = [kernel, this](int step) {
      kernel.fetch(arrays_.y);
      make_.verify_all()(step);
    };
#endif
  }

  void add_boost([[maybe_unused]] bool resident) {
#ifdef GPUPP_BENCH_BOOST
    if (options_.columns.has(column::boost))
      columns_.push_back(boost_column(device_, workload_, arrays_, resident, make_.verify_all()));
#endif
  }

  void measure_as(const char* mode) {
    measure({workload_.name, mode, arrays_.size()}, std::exchange(columns_, {}), options_);
  }

  const opencl::Device& device_;
  const Workload& workload_;
  const Options& options_;
  Arrays arrays_;
  HandWritten hand_;
  Checker checker_;
  Columns make_;
  std::vector<Column> columns_;
};

void measure_host_row(const Workload& workload, int n, const Options& options) {
  // Heavy loops get fewer iterations, so that there is time for enough calls.
  Arrays arrays = workload.make_arrays(workload.heavy ? std::max(n / 64, 1024) : n);
  Checker checker(workload, [&](int step) {
    Arrays answer = arrays;
    answer.run(workload.openmp_dynamic, step);
    return answer;
  });
  const Columns make(workload, arrays, checker, options);
  std::vector<Column> columns = {make.on_host(column::openmp, workload.openmp_dynamic),
                                 make.on_host(column::openmp_static, workload.openmp_static),
                                 make.on_host(column::host, workload.annotated[host_site])};
  for (Column& column : columns) column.effort = {2, 6, 300, 0.1};
  measure({workload.name, "host", arrays.size()}, std::move(columns), options);
}

void set_rounds(Arrays& arrays, int rounds) {
  for (float& x : arrays.x) x = static_cast<float>(rounds) + (x - std::floor(x));
}

/// The amount of work with which the workload "even" takes most nearly the same time on either side alone.
int even_rounds(const Workload& workload, Arrays& arrays, const Options& options) {
  const auto least_time = [&](const std::string& device) {
    steer_gpupp(device, options.balance);
    double least = std::numeric_limits<double>::infinity();
    for (int call = 0; call < 5; call++)
      least = std::min(least, milliseconds([&] { arrays.run(workload.annotated[copies_site], call); }));
    return least;
  };
  int best = 1;
  double best_distance = std::numeric_limits<double>::infinity();
  for (int rounds = 1; rounds <= 256; rounds += 1 + rounds / 2) {
    set_rounds(arrays, rounds);
    const double log_ratio = std::log2(least_time("host") / least_time(options.device));
    if (std::fabs(log_ratio) < best_distance) {
      best_distance = std::fabs(log_ratio);
      best = rounds;
    }
    if (log_ratio > 1) break;
  }
  return best;
}

}  // namespace

void measure_workloads(int size, Options options) {
  const bool has_targets = size == 20 || size == 22;
  if (!has_targets) options.patience /= 3;
  const auto wants_extra = [&](const char* mode) {
    return options.modes.names.empty() ? has_targets : options.modes.has(mode);
  };
  std::optional<opencl::Device> device;
  for (const Workload& workload : all_workloads()) {
    if (!options.workloads.has(workload.name)) continue;
    const bool copies = options.modes.has("copies") && !workload.split_only;
    const bool resident = options.modes.has("resident") && !workload.split_only;
    const bool chunks = wants_extra("chunk") && !workload.chunks.empty();
    const bool split = wants_extra("split") && workload.split != nullptr;
    if (copies || resident || chunks || split) {
      steer_gpupp(options.device, options.balance);
      if (!device) device.emplace(options.hand_options);
      Arrays arrays = workload.make_arrays(1 << size);
      std::string note;
      if (workload.name == "even") {
        const int rounds = even_rounds(workload, arrays, options);
        set_rounds(arrays, rounds);
        note = std::to_string(rounds) + " rounds of work";
      }
      DeviceRows rows(*device, workload, std::move(arrays), options);
      if (copies) rows.copies();
      if (resident) rows.resident();
      if (chunks) rows.chunks();
      if (split) rows.split(note);
    }
    if (wants_extra("host") && !workload.split_only && !workload.changes)
      measure_host_row(workload, 1 << size, options);
  }
}

}  // namespace bench
