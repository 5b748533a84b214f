#include "runtime/ranks.h"

#include <omp.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <filesystem>
#include <limits>

#include "runtime/settings.h"

namespace gpupp::detail {
namespace {

struct Launcher {
  const char* rank;
  const char* ranks;
  const char* local_rank;
  const char* local_ranks;
};

// Slurm comes last, because mpirun inside an allocation inherits its variables.
constexpr std::array launchers = {
    Launcher{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK",
             "OMPI_COMM_WORLD_LOCAL_SIZE"},
    Launcher{"PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID", "MPI_LOCALNRANKS"},
    Launcher{"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_LOCALID", "SLURM_STEP_TASKS_PER_NODE"},
};

int number_in(const char* variable, int least) {
  const auto text = environment(variable);
  int value = least;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return std::max(value, least);
}

int share_of_cores() {
  const int local_ranks = read_ranks().local_ranks;
  if (local_ranks == 1 || !environment("OMP_NUM_THREADS").empty()) return std::numeric_limits<int>::max();
  // A rank may be bound to some cores; its launcher still sees all that the job may use on this node.
  int cores = omp_get_num_procs();
  cpu_set_t launcher;
  if (sched_getaffinity(getppid(), sizeof launcher, &launcher) == 0)
    cores = std::max(cores, CPU_COUNT(&launcher));
  return std::max(1, cores / local_ranks);
}

}  // namespace

Ranks read_ranks() {
  for (const Launcher& launcher : launchers) {
    if (environment(launcher.local_rank).empty()) continue;
    return {number_in(launcher.rank, 0), number_in(launcher.ranks, 1), number_in(launcher.local_rank, 0),
            number_in(launcher.local_ranks, 1)};
  }
  return {};
}

std::string path_for_rank(const std::string& path, const Ranks& ranks) {
  if (ranks.ranks == 1) return path;
  std::filesystem::path named(path);
  return named.replace_extension(".rank" + std::to_string(ranks.rank) + named.extension().string());
}

int host_threads() {
  static const int share = share_of_cores();
  return std::min(omp_get_max_threads(), share);
}

}  // namespace gpupp::detail
