// A driver's LLVM installs signal handlers over the program's, and swallows SIGUSR1 among others.
#ifndef GPUPP_RUNTIME_OPENCL_KEPT_HANDLERS_H
#define GPUPP_RUNTIME_OPENCL_KEPT_HANDLERS_H

#include <array>
#include <csignal>
#include <cstddef>

#include "runtime/start/unlisted.h"

namespace gpupp::detail {

/// At its end, puts back what the program had chosen for the signals that come from outside.
class KeptHandlers {
 public:
  KeptHandlers() {
    for (std::size_t number = 0; number < signals.size(); ++number)
      unlisted().sigaction(signals[number], nullptr, &actions_[number]);
  }
  KeptHandlers(const KeptHandlers&) = delete;
  KeptHandlers& operator=(const KeptHandlers&) = delete;
  ~KeptHandlers() {
    for (std::size_t number = 0; number < signals.size(); ++number)
      if (actions_[number].sa_handler != SIG_DFL)
        unlisted().sigaction(signals[number], &actions_[number], nullptr);
  }

 private:
  static constexpr std::array signals = {SIGHUP,  SIGINT,  SIGQUIT, SIGPIPE, SIGTERM,
                                         SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ};
  std::array<struct sigaction, signals.size()> actions_{};
};

}  // namespace gpupp::detail

#endif
