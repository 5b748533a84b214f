// Van der Pol oscillators of stiffness 0.1 to 1000, in random order, each integrated by Boost.odeint.
#include <algorithm>
#include <array>
#include <boost/numeric/odeint/integrate/integrate_adaptive.hpp>
#include <boost/numeric/odeint/stepper/generation/generation_controlled_runge_kutta.hpp>
#include <boost/numeric/odeint/stepper/generation/generation_runge_kutta_dopri5.hpp>
#include <cmath>
#include <random>
#include <vector>

#include "bench/programs/programs.h"
#include "gpu_parallelize.h"

namespace {

namespace ode = boost::numeric::odeint;
using State = std::array<double, 2>;

struct VanDerPol {
  double mu;
  void operator()(const State& x, State& dx, double /*time*/) const {
    dx = {x[1], mu * (1 - x[0] * x[0]) * x[1] - x[0]};
  }
};

double end_position(double mu) {
  State x{2, 0};
  ode::integrate_adaptive(ode::make_controlled(1e-9, 1e-9, ode::runge_kutta_dopri5<State>()), VanDerPol{mu},
                          x, 0.0, 2.0, 1e-3);
  return x[0];
}

void sweep(const std::vector<double>& mu, std::vector<double>& end) {
  gpu for (std::size_t i = 0; i < mu.size(); i++) end[i] = end_position(mu[i]);
}

void sweep_with_openmp(const std::vector<double>& mu, std::vector<double>& end) {
#pragma omp parallel for schedule(dynamic, 64)
  for (std::size_t i = 0; i < mu.size(); i++) end[i] = end_position(mu[i]);
}

}  // namespace

void bench::measure_odeint(const Contest& contest) {
  const int count = contest.options.small ? 256 : 1 << 20;
  std::vector<double> mu(count);
  for (int i = 0; i < count; i++) mu[i] = 0.1 * std::pow(1e4, i / (count - 1.0));
  std::shuffle(mu.begin(), mu.end(), std::mt19937(1));

  // Iterations share nothing, so the threads' answer is the twin's, bit for bit.
  std::vector<double> twin(count);
  sweep_with_openmp(mu, twin);
  const auto is_right = [&](const std::vector<double>& end) {
    return std::ranges::equal(end, twin,
                              [](double got, double wanted) { return std::abs(got - wanted) < 1e-6; });
  };

  std::vector<double> kept(count);
  gpupp::resident keep_mu(mu);
  gpupp::resident keep(kept);
  const Contender annotated{[&] {
                              std::ranges::fill(kept, NAN);
                              keep.to_device();
                            },
                            [&] { sweep(mu, kept); },
                            [&] {
                              keep.to_host();
                              return is_right(kept);
                            }};

  std::vector<double> end(count);
  const Contender openmp{[&] { std::ranges::fill(end, NAN); }, [&] { sweep_with_openmp(mu, end); },
                         [&] { return is_right(end); }};
  contest.hold(count, annotated, {}, openmp);
}
