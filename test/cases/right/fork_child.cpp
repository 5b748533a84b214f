// A loop runs in a child that was forked after the parent had run one.
#include "gpu_parallelize.h"
#include <cstdio>
#include <unistd.h>
#include <sys/wait.h>
long sum(int n) { long s = 0;
  vectorized(NULL, 1024) gpu<int i, reduction(+) long s>
  for (int i = 0; i < n; i++) s += i;
  return s; }
int main() { printf("%ld\n", sum(1000000)); fflush(stdout);
  pid_t p = fork();
  if (!p) { alarm(10); printf("%ld\n", sum(1000000)); fflush(stdout); _exit(0); }
  int st; waitpid(p, &st, 0); puts(WIFSIGNALED(st) ? "child hung or crashed" : "child done"); if (WIFSIGNALED(st)) printf("signal %d\n", WTERMSIG(st)); }
