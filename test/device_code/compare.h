// Runs a loop on host threads and on the device, and compares what each of its lines computed.
#pragma once

#include <cmath>
#include <cstdio>
#include <vector>

constexpr int items = 24;
constexpr int columns = 160;

/// `run(on_device, out)` fills a row of `out` for each item; a column holds the results of one source line.
/// Returns the exit status.
template <class Run>
int compare_sides(Run run, double tolerance) {
  std::vector<double> host(items * columns, -0.25);
  std::vector<double> device = host;
  run(false, host.data());
  run(true, device.data());
  int wrong = 0;
  int filled = 0;
  for (int at = 0; at < items * columns; ++at) {
    filled += static_cast<int>(host[at] != -0.25);
    if (host[at] == device[at] || std::fabs(host[at] - device[at]) <= tolerance * std::fabs(host[at]))
      continue;
    if (++wrong <= 20) {
      std::printf("item %d, result %d: host %.17g, device %.17g\n", at / columns, at % columns, host[at],
                  device[at]);
    }
  }
  return wrong == 0 && filled >= items ? 0 : 1;
}
