#include "bench/rivals/hand_written.h"

#include <omp.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "bench/rivals/kernels.h"

namespace bench {
namespace {

// As in hand_written.cl.
constexpr std::size_t bins = 256;
constexpr std::size_t items_per_thread = 8;

void copy_on_threads(void* to, const void* from, std::size_t bytes) {
  const int parts = std::clamp(static_cast<int>(bytes >> 17), 1, omp_get_max_threads());
  // The whole team starts: libgomp ends and restarts threads when the size of the team changes.
#pragma omp parallel for if (parts > 1)
  for (int part = 0; part < parts; part++) {
    const std::size_t begin = bytes * part / parts;
    std::memcpy(static_cast<char*>(to) + begin, static_cast<const char*>(from) + begin,
                bytes * (part + 1) / parts - begin);
  }
}

/// Staged arrays travel in pieces, so that the host copies one while the next is on the bus.
std::size_t piece_of(std::size_t bytes) { return std::min(bytes, std::max<std::size_t>(1 << 20, bytes / 8)); }

/// The iterations by falling cost, equal ones in source order: a counting sort, each thread on its own part.
std::vector<int> by_falling_cost(const std::vector<int>& cost) {
  const int parts = omp_get_max_threads();
  const int highest = std::ranges::max(cost);
  const auto begin = [&](int part) { return static_cast<int>(cost.size() * part / parts); };
  std::vector<std::vector<int>> next(parts, std::vector<int>(highest + 1));
#pragma omp parallel for
  for (int part = 0; part < parts; part++)
    for (int i = begin(part), end = begin(part + 1); i < end; i++) next[part][cost[i]]++;
  int placed = 0;
  for (int value = highest; value >= 0; value--)
    for (std::vector<int>& counts : next) placed += std::exchange(counts[value], placed);
  std::vector<int> order(cost.size());
#pragma omp parallel for
  for (int part = 0; part < parts; part++)
    for (int i = begin(part), end = begin(part + 1); i < end; i++) order[next[part][cost[i]]++] = i;
  return order;
}

}  // namespace

HandWritten::HandWritten(const opencl::Device& device, const Workload& workload, Arrays& arrays)
    : device_(device),
      workload_(workload),
      arrays_(arrays),
      n_(arrays.size()),
      bytes_(n_ * sizeof(float)),
      program_(device.build(std::string("#define WORK ") + workload.expression + "\n#define STORES_COST " +
                            (workload.stores_cost ? "1\n" : "0\n") + kernels::bodies +
                            kernels::hand_written)),
      groups_(3),
      with_costs_(opencl::make_kernel(program_, "with_costs")),
      count_keys_(opencl::make_kernel(program_, "count_keys")),
      place_bins_(opencl::make_kernel(program_, "place_bins")),
      scatter_(opencl::make_kernel(program_, "scatter")),
      x_(device.allocate(bytes_)),
      y_(device.allocate(bytes_)),
      cost_(device.allocate(bytes_)),
      perfect_order_(device.allocate(bytes_)),
      pinned_(device.allocate(3 * bytes_, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR)) {
  for (const char* name : {"source_order", "last_cost_order", "given_order"})
    kernels_.push_back(opencl::make_kernel(program_, name));
  cl_int status = CL_SUCCESS;
  void* mapped = clEnqueueMapBuffer(device.queue(), pinned_.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                    3 * bytes_, 0, nullptr, nullptr, &status);
  opencl::check(status, "clEnqueueMapBuffer");
  staging_ = {static_cast<char*>(mapped), [this](char* memory) {
                clEnqueueUnmapMemObject(device_.queue(), pinned_.get(), memory, 0, nullptr, nullptr);
                clFinish(device_.queue());
              }};
  copy_in(Transfer::ordinary);
  device.finish();
}

Column HandWritten::column(const char* name, Order order, Transfer transfer, const Verify& verify) {
  const std::size_t group = best_group(order);
  const std::shared_ptr<Sorting> sorting = order == Order::last_cost ? start_sorting() : nullptr;
  Column column;
  column.name = name;
  column.device = device_.name();
  column.note = "groups of " + std::to_string(group);
  if (order == Order::perfect) {
    column.prepare = [=, this](int step) {
      find_perfect_order(step);
      if (transfer == Transfer::pinned && workload_.changes) wake_host_threads();
    };
  }
  column.call = [=, this](int step) {
    if (sorting) sort(*sorting);
    copy_in(transfer);
    compute(order, step, group, sorting.get());
    copy_out(transfer);
  };
  column.poison = [this] {
    arrays_.poison();
    device_.fill(y_, 0xff, bytes_);
    device_.fill(cost_, 0xff, bytes_);
    device_.finish();
  };
  column.verify = [=, this](int step) {
    if (transfer == Transfer::none) copy_out(Transfer::ordinary);
    verify(step);
  };
  return column;
}

Column HandWritten::refill_column(const Verify& verify) {
  const opencl::Program program =
      device_.build(std::string("#define ") + workload_.refill + '\n' + kernels::bodies + kernels::refill);
  const auto kernel = std::make_shared<opencl::Kernel>(opencl::make_kernel(program, "refill"));
  const auto next = std::make_shared<opencl::Buffer>(device_.allocate(sizeof(cl_int)));
  const auto run = [=, this](RefillSetting setting, int step) {
    device_.fill(*next, 0, sizeof(cl_int));
    device_.run(*kernel, {{setting.lanes_a_unit * device_.compute_units()}, {128}}, x_, y_, n_, step, *next,
                setting.burst);
    device_.finish();
  };
  const RefillSetting best = best_refill_setting([&](RefillSetting setting) { run(setting, 1); });
  Column refilled = column(column::refill, Order::source, Transfer::none, verify);
  refilled.call = [=](int step) { run(best, step); };
  refilled.note =
      std::to_string(best.lanes_a_unit) + " lanes a unit, " + std::to_string(best.burst) + " steps";
  return refilled;
}

RefillSetting best_refill_setting(const std::function<void(RefillSetting)>& run) {
  const std::array<RefillSetting, 6> settings = {
      {{512, 8}, {512, 32}, {1024, 8}, {1024, 32}, {2048, 8}, {2048, 32}}};
  run(settings[0]);
  std::vector<double> times;
  times.reserve(settings.size());
  for (const RefillSetting setting : settings)
    times.push_back(std::min(milliseconds([&] { run(setting); }), milliseconds([&] { run(setting); })));
  return settings.at(std::ranges::min_element(times) - times.begin());
}

Arrays HandWritten::reference(int step) {
  Arrays answer{{}, std::vector<float>(n_), std::vector<int>(n_)};
  device_.run(with_costs_, {{answer.y.size()}, {64}}, x_, y_, cost_, n_, step);
  device_.read(y_, answer.y.data(), bytes_);
  device_.read(cost_, answer.cost.data(), bytes_);
  device_.finish();
  return answer;
}

std::shared_ptr<HandWritten::Sorting> HandWritten::start_sorting() const {
  constexpr std::size_t bin_bytes = bins * sizeof(cl_uint);
  auto sorting = std::make_shared<Sorting>(Sorting{device_.allocate(n_), device_.allocate(bytes_),
                                                   device_.allocate(bin_bytes), device_.allocate(bin_bytes)});
  device_.fill(sorting->key, 0, n_);
  device_.fill(sorting->total, 0, bin_bytes);
  device_.finish();
  return sorting;
}

void HandWritten::sort(const Sorting& sorting) const {
  const opencl::Grid grid{{n_ / items_per_thread}, {bins}};
  device_.run(count_keys_, grid, sorting.key, sorting.total, n_);
  device_.run(place_bins_, {{bins}, {bins}}, sorting.total, sorting.next);
  device_.run(scatter_, grid, sorting.key, sorting.next, sorting.order, n_);
}

void HandWritten::find_perfect_order(int step) {
  step = workload_.first_like(step);
  if (perfect_step_ == step) return;
  std::vector<int> cost(n_);
  device_.run(with_costs_, {{cost.size()}, {64}}, x_, y_, cost_, n_, step);
  device_.read(cost_, cost.data(), bytes_);
  device_.finish();
  const std::vector<int> order = by_falling_cost(cost);
  device_.write(perfect_order_, order.data(), bytes_);
  device_.finish();
  perfect_step_ = step;
}

void HandWritten::compute(Order order, int step, std::size_t group, const Sorting* sorting) const {
  const opencl::Kernel& kernel = kernels_[static_cast<int>(order)];
  const opencl::Grid grid{{arrays_.x.size()}, {group}};
  if (sorting != nullptr)
    device_.run(kernel, grid, x_, y_, cost_, n_, step, sorting->order, sorting->key);
  else if (order == Order::perfect)
    device_.run(kernel, grid, x_, y_, cost_, n_, step, perfect_order_);
  else
    device_.run(kernel, grid, x_, y_, cost_, n_, step);
}

std::size_t HandWritten::best_group(Order order) {
  std::size_t& best = groups_[static_cast<int>(order)];
  if (best != 0) return best;
  std::shared_ptr<Sorting> sorting;
  if (order == Order::perfect) find_perfect_order(1);
  if (order == Order::last_cost) {
    sorting = start_sorting();
    sort(*sorting);
    compute(order, 0, 64, sorting.get());
    sort(*sorting);
  }
  best = device_.best_group(kernels_[static_cast<int>(order)],
                            [&](std::size_t group) { compute(order, 1, group, sorting.get()); });
  return best;
}

void HandWritten::copy_in(Transfer transfer) const {
  if (transfer == Transfer::ordinary) device_.write(x_, arrays_.x.data(), bytes_);
  if (transfer != Transfer::pinned) return;
  const std::size_t piece = piece_of(bytes_);
  for (std::size_t at = 0; at < bytes_; at += piece) {
    copy_on_threads(staging_.get() + at, &arrays_.x[at / sizeof(float)], piece);
    device_.write(x_, staging_.get() + at, piece, at);
    opencl::check(clFlush(device_.queue()), "clFlush");
  }
}

void HandWritten::copy_out(Transfer transfer) const {
  struct Piece {
    opencl::Event arrival;
    const char* from;
    char* to;
  };
  std::vector<Piece> pieces;
  const std::size_t size = piece_of(bytes_);
  const auto fetch = [&](const opencl::Buffer& buffer, void* host, char* stage) {
    if (transfer == Transfer::ordinary) device_.read(buffer, host, bytes_);
    for (std::size_t at = 0; transfer == Transfer::pinned && at < bytes_; at += size)
      pieces.push_back(
          {device_.read(buffer, stage + at, size, at), stage + at, static_cast<char*>(host) + at});
  };
  fetch(y_, arrays_.y.data(), staging_.get() + bytes_);
  if (workload_.stores_cost) fetch(cost_, arrays_.cost.data(), staging_.get() + 2 * bytes_);
  for (const Piece& piece : pieces) {
    cl_event arrival = piece.arrival.get();
    opencl::check(clWaitForEvents(1, &arrival), "clWaitForEvents");
    copy_on_threads(piece.to, piece.from, size);
  }
  device_.finish();
}

}  // namespace bench
