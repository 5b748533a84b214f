// A thread that starts while one of these lives takes none of the signals that are meant for the program.
#pragma once

#include <csignal>
#include <initializer_list>

#include "runtime/start/unlisted.h"

namespace gpupp::detail {

/// Blocks all but a thread's own faults, which would end the process if they were blocked.
class BlockedSignals {
 public:
  BlockedSignals() {
    sigset_t signals;
    sigfillset(&signals);
    for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS}) sigdelset(&signals, fault);
    unlisted().pthread_sigmask(SIG_SETMASK, &signals, &earlier_);
  }
  BlockedSignals(const BlockedSignals&) = delete;
  BlockedSignals& operator=(const BlockedSignals&) = delete;
  ~BlockedSignals() { unlisted().pthread_sigmask(SIG_SETMASK, &earlier_, nullptr); }

 private:
  sigset_t earlier_{};
};

}  // namespace gpupp::detail
