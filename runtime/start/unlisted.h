// Functions that the runtime calls without importing them. It is linked into the program, so an import would
// pass for the program's own, and keep every program from starting early (see imports.h).
#ifndef GPUPP_RUNTIME_START_UNLISTED_H
#define GPUPP_RUNTIME_START_UNLISTED_H

#include <sched.h>
#include <unistd.h>

#include <csignal>

namespace gpupp::detail {

struct Unlisted {
  int (*close)(int);
  int (*pthread_sigmask)(int, const sigset_t*, sigset_t*);
  int (*sched_setaffinity)(pid_t, size_t, const cpu_set_t*);
  int (*sigaction)(int, const struct sigaction*, struct sigaction*);
  sighandler_t (*signal)(int, sighandler_t);
  long (*syscall)(long, ...);
};

/// The first call finds them all, so a signal handler that was installed through this may use it.
const Unlisted& unlisted();

}  // namespace gpupp::detail

#endif
