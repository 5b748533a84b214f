#include "runtime/ranks.h"

#include <omp.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <filesystem>
#include <fstream>
#include <limits>
#include <sstream>

#include "runtime/process.h"
#include "runtime/settings.h"

namespace gpupp::detail {
namespace {

struct Launcher {
  const char* rank;
  const char* ranks;
  const char* local_rank;
  const char* local_ranks;
  const char* node = nullptr;  ///< If `local_ranks` is a list for all nodes.
};

// Slurm comes last, because mpirun inside an allocation inherits its variables.
constexpr std::array launchers = {
    Launcher{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK",
             "OMPI_COMM_WORLD_LOCAL_SIZE"},
    Launcher{"PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID", "MPI_LOCALNRANKS"},
    Launcher{"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_LOCALID", "SLURM_STEP_TASKS_PER_NODE",
             "SLURM_NODEID"},
};

int number_in(const char* variable, int least) {
  const auto text = environment(variable);
  int value = least;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return std::max(value, least);
}

/// Entry `node` of a list such as "4(x2),3", which stands for 4, 4 and 3.
int ranks_on_node(std::string_view list, int node) {
  std::istringstream entries{std::string(list)};
  int ranks = 1;
  for (std::string entry; node >= 0 && std::getline(entries, entry, ',');) {
    const char* end = entry.data() + entry.size();
    const char* rest = std::from_chars(entry.data(), end, ranks).ptr;
    int nodes = 1;
    if (std::string_view(rest).starts_with("(x")) std::from_chars(rest + 2, end, nodes);
    node -= std::max(nodes, 1);
  }
  return std::max(ranks, 1);
}

const Launcher* find_launcher() {
  for (const Launcher& launcher : launchers)
    if (!environment(launcher.local_rank).empty()) return &launcher;
  return nullptr;
}

/// 0 if it cannot be told.
pid_t parent_of(pid_t process) {
  std::ifstream status("/proc/" + std::to_string(process) + "/status");
  pid_t parent = 0;
  for (std::string line; std::getline(status, line);)
    if (line.starts_with("PPid:\t"))
      std::from_chars(&line[line.find('\t') + 1], line.data() + line.size(), parent);
  return parent;
}

bool was_started_with(pid_t process, const std::string& variable) {
  std::ifstream variables("/proc/" + std::to_string(process) + "/environ");
  for (std::string entry; std::getline(variables, entry, '\0');)
    if (entry.starts_with(variable + '=')) return true;
  return false;
}

int share_of_cores() {
  const int local_ranks = read_ranks().local_ranks;
  if (local_ranks == 1 || !environment("OMP_NUM_THREADS").empty()) return std::numeric_limits<int>::max();
  // A rank may be bound to some cores; its launcher still sees all that the job may use on this node.
  int cores = omp_get_num_procs();
  cpu_set_t launcher;
  if (sched_getaffinity(launcher_above(getpid(), find_launcher()->local_rank), sizeof launcher, &launcher) ==
      0)
    cores = std::max(cores, CPU_COUNT(&launcher));
  return std::max(1, cores / local_ranks);
}

}  // namespace

Ranks read_ranks() {
  const Launcher* launcher = find_launcher();
  if (launcher == nullptr) return {};
  const int node = launcher->node != nullptr ? number_in(launcher->node, 0) : 0;
  return {number_in(launcher->rank, 0), number_in(launcher->ranks, 1), number_in(launcher->local_rank, 0),
          ranks_on_node(environment(launcher->local_ranks), node)};
}

pid_t launcher_above(pid_t process, const std::string& variable) {
  pid_t above = parent_of(process);
  while (above != 0 && was_started_with(above, variable)) above = parent_of(above);
  return above;
}

std::string path_for_rank(const std::string& path, const Ranks& ranks) {
  if (ranks.ranks == 1) return path;
  std::filesystem::path named(path);
  return named.replace_extension(".rank" + std::to_string(ranks.rank) + named.extension().string());
}

int host_threads() {
  static const int share = share_of_cores();
  return is_forked_from_threads() ? 1 : std::min(omp_get_max_threads(), share);
}

}  // namespace gpupp::detail
