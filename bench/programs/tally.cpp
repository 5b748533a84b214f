// Photons in a half-space. Each step adds to the heat of one of 100 layers, and each call has new photons.
#include <algorithm>
#include <array>
#include <numeric>

#include "bench/programs/programs.h"
#include "bench/rivals/hand_written.h"
#include "bench/rivals/kernels.h"
#include "bench/workloads/fresh_bodies.h"
#include "gpu_parallelize.h"

namespace {

constexpr int layers = 100;
using Heat = std::array<float, layers>;

void shine(int photons, int step, Heat& heat) {
  gpu for (int i = 0; i < photons; i++) {
    for (Photon photon = new_photon(i, step); photon.weight > 0;) {
      hop(&photon, 0.99f);
      heat[layer_of(photon.depth)] += photon.weight;
    }
  }
}

template <class Real>
void shine_with_openmp(int photons, int step, Real* heat) {
#pragma omp parallel for schedule(dynamic, 256) reduction(+ : heat[:layers])
  for (int i = 0; i < photons; i++) {
    for (Photon photon = new_photon(i, step); photon.weight > 0;) {
      hop(&photon, 0.99f);
      heat[layer_of(photon.depth)] += photon.weight;
    }
  }
}

}  // namespace

void bench::measure_tally(const Contest& contest) {
  const opencl::Device& device = contest.device;
  const int photons = contest.options.small ? 2000 : 1 << 20;
  const opencl::Program program = device.build(kernels::tally);
  const opencl::Kernel plain = opencl::make_kernel(program, "plain");
  const opencl::Kernel refill = opencl::make_kernel(program, "refill");
  const opencl::Buffer bins = device.allocate(sizeof(Heat));
  const opencl::Buffer next = device.allocate(sizeof(cl_int));

  int step = 0;
  Heat heat{};
  const auto by_hand = [&](const auto& launch) {
    device.write(bins, heat.data(), sizeof heat);
    launch();
    device.read(bins, heat.data(), sizeof heat);
    device.finish();
  };
  const auto run_plain = [&] {
    by_hand([&] { device.run(plain, {{static_cast<std::size_t>(photons)}, {128}}, bins, photons, step); });
  };
  const auto run_refill = [&](RefillSetting setting) {
    by_hand([&] {
      device.fill(next, 0, sizeof(cl_int));
      device.run(refill, {{setting.lanes_a_unit * device.compute_units()}, {128}}, bins, photons, step, next,
                 setting.burst);
    });
  };
  const RefillSetting best = best_refill_setting(run_refill);

  // A float that millions of small weights are added to loses some of them, most of all in the plain kernel.
  const auto is_right = [&] {
    std::array<double, layers> exact{};
    shine_with_openmp(photons, step, exact.data());
    const double error = std::inner_product(heat.begin(), heat.end(), exact.begin(), 0.0, std::plus(),
                                            [](double got, double wanted) { return std::abs(got - wanted); });
    return error < 0.01 * std::accumulate(exact.begin(), exact.end(), 0.0);
  };
  const auto contender = [&](const std::function<void()>& run) {
    return Contender{[&] {
                       heat = {};
                       step++;
                     },
                     run, is_right};
  };
  contest.hold(photons, contender([&] { shine(photons, step, heat); }), contender(run_plain),
               contender([&] { shine_with_openmp(photons, step, heat.data()); }),
               {{column::refill, contender([&] { run_refill(best); })},
                {column::host, contender([&] { shine(photons, step, heat); })}});
}
