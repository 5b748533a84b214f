// A loop gives its plain result under any rounding mode, and in a forked child. It leaves signal handlers alone.
#include <gpupp/procedure.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cfenv>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <vector>

/// Of 2.5, 100,000 times.
static long rounded_sum() {
  const std::vector<double> values(100000, 2.5);
  long sum = 0;
  reenterable static Sum(_range int i, _global(values.size()) const double* values, _fold(+) long& sum) {
    sum += rint(values[i]);
  }
  Sum(gpupp::detail::Placement(), gpupp::detail::range(0, 100000), values.data(), sum);
  return sum;
}

static bool is_right_in_child() {
  const pid_t child = fork();
  if (child == 0) {
    alarm(120);
    _exit(rounded_sum() == 200000 ? 0 : 1);
  }
  int status = 1;
  waitpid(child, &status, 0);
  return status == 0;
}

static volatile std::sig_atomic_t signals_seen = 0;

int main() {
  for (const int signal : {SIGUSR1, SIGXCPU}) std::signal(signal, [](int) { signals_seen = signals_seen + 1; });
  if (!is_right_in_child()) return std::puts("wrong in a child forked before the first loop");
  for (const int mode : {FE_UPWARD, FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TONEAREST}) {
    std::fesetround(mode);
    if (rounded_sum() != (mode == FE_UPWARD ? 300000 : 200000)) return std::printf("wrong in mode %d\n", mode);
  }
  if (!is_right_in_child()) return std::puts("wrong in a child forked after a loop");
  for (const int signal : {SIGUSR1, SIGXCPU}) std::raise(signal);
  if (signals_seen != 2) return std::puts("the program's handler missed a signal");
}
