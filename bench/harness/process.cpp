#include "bench/harness/process.h"

#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <system_error>

namespace bench {

bool run_in_fresh_process(const std::function<void()>& work) {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    try {
      work();
    } catch (const std::exception& error) {
      std::fprintf(stderr, "gpupp-bench: %s\n", error.what());
      std::exit(EXIT_FAILURE);
    }
    std::exit(EXIT_SUCCESS);
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0)
    throw std::system_error(errno, std::generic_category(), "cannot run a child process");
  if (WIFSIGNALED(status)) std::fprintf(stderr, "gpupp-bench: %s\n", strsignal(WTERMSIG(status)));
  return status == 0;
}

BusyCores::BusyCores(int count) {
  const pid_t parent = getpid();
  while (std::ssize(processes_) < count) {
    const pid_t child = fork();
    if (child < 0) throw std::system_error(errno, std::generic_category(), "fork");
    if (child == 0) {
      // Should the benchmark die, nobody would end it.
      while (getppid() == parent)
        for (volatile int turn = 0; turn < 1 << 20;) turn = turn + 1;
      _exit(0);
    }
    processes_.push_back(child);
  }
}

BusyCores::~BusyCores() {
  for (const pid_t process : processes_) {
    kill(process, SIGKILL);
    waitpid(process, nullptr, 0);
  }
}

}  // namespace bench
