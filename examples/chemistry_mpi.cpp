// The chemistry example with its cells dealt out over MPI ranks. Nothing here picks a device: the ranks of a
// node spread over its GPUs by themselves.                        usage: mpirun -n 4 chemistry_mpi [SIDE
// [STEPS]]
#include <gpupp/devices.h>
#include <gpupp/resident.h>
#include <mpi.h>

#include <cstdio>

#include "arguments.h"
#include "chemistry.h"

std::vector<Cell> simulate(int first, int count, int side, int steps) {
  std::vector<Cell> cells(count, fresh_cell);
  {
    gpupp::resident keep(cells);
    for (int step = 0; step < steps; step++) advance_chemistry(cells, first, side, step);
  }
  return cells;
}

// Bit for bit, as long as all ranks have the same kind of device.
bool is_one_rank_answer(const std::vector<Cell>& cells, int side, int steps) {
  const std::vector<Cell> alone = simulate(0, cells.size(), side, steps);
  return std::equal(cells.begin(), cells.end(), alone.begin(),
                    [](const Cell& a, const Cell& b) { return std::equal(a.y, a.y + species, b.y); });
}

int main(int argc, char** argv) {
  const int side = size_argument(argc, argv, 1, "side", 24, 1, 1024);
  const int steps = size_argument(argc, argv, 2, "steps", 24, 1, 100000);
  int threading, rank, ranks;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  const long long total = side * side * side;
  std::vector<int> firsts(ranks), counts(ranks);
  for (int r = 0; r < ranks; r++) {
    firsts[r] = total * r / ranks;
    counts[r] = total * (r + 1) / ranks - firsts[r];
  }
  std::printf("rank %d of %d: %d cells on %s\n", rank, ranks, counts[rank], gpupp::default_device_name());
  const std::vector<Cell> mine = simulate(firsts[rank], counts[rank], side, steps);

  MPI_Datatype cell_type;
  MPI_Type_contiguous(sizeof(Cell) / sizeof(double), MPI_DOUBLE, &cell_type);
  MPI_Type_commit(&cell_type);
  std::vector<Cell> cells(rank == 0 ? total : 0);
  MPI_Gatherv(mine.data(), counts[rank], cell_type, cells.data(), counts.data(), firsts.data(), cell_type, 0,
              MPI_COMM_WORLD);
  MPI_Type_free(&cell_type);
  MPI_Finalize();
  if (rank != 0) return 0;

  const bool same = is_one_rank_answer(cells, side, steps);
  const double error = chemistry_error(cells, side, steps);
  std::printf("%s the one-rank answer, largest relative error %.1e\n", same ? "this is" : "this is NOT",
              error);
  return same && error < 2e-3 ? 0 : 1;
}
