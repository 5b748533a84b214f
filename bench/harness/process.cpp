#include "bench/harness/process.h"

#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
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

}  // namespace bench
