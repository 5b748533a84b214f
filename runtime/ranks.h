// This process's place in an MPI job, from the variables that launchers set. MPI itself is not linked.
#ifndef GPUPP_RUNTIME_RANKS_H
#define GPUPP_RUNTIME_RANKS_H

#include <sys/types.h>

#include <string>

namespace gpupp::detail {

struct Ranks {
  int rank = 0;
  int ranks = 1;
  int local_rank = 0;  ///< Among the ranks on this node.
  int local_ranks = 1;
};

Ranks read_ranks();

/// The nearest process above `process` that was started without `variable`: a rank's launcher, past any
/// wrapper scripts.
pid_t launcher_above(pid_t process, const std::string& variable);

/// "report.json" as "report.rank3.json" in a job of several ranks.
std::string path_for_rank(const std::string& path, const Ranks& ranks);

/// How many host threads a loop uses: OpenMP's count, or this rank's share of the node's cores. One in a
/// child that was forked from threads.
int host_threads();

}  // namespace gpupp::detail

#endif
