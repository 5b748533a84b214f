// Data at any depth reaches the device, and what the loop writes comes back. data.stdout is the serial output.
#include <array>
#include <cstdio>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gpu_parallelize.h"

using Rows = std::vector<std::vector<int>>;

Rows ragged(int count) {
  Rows rows(count);
  for (int i = 0; i < count; i++)
    for (int j = 0; j < i % 5; j++) rows[i].push_back(i * 3 + j);
  return rows;
}

long checksum(const Rows& rows) {
  long sum = 0;
  for (const auto& row : rows)
    for (const int value : row) sum = (sum * 31 + value) % 1000003;
  return sum;
}

void vectors_of_vectors() {
  const Rows in = ragged(100);
  Rows out = ragged(100);
  const int* const before = out[7].data();
  gpu for (std::size_t i = 0; i < in.size(); i++)
    for (std::size_t j = 0; j < in[i].size(); j++) out[i][j] = in[i][j] * in[99 - i].size() + out[i][0];
  std::printf("vectors %ld %d\n", checksum(out), out[7].data() == before);
}

void nested_tally() {
  const Rows in = ragged(100);
  Rows bins(3, std::vector<int>(4));
  gpu for (int i = 0; i < 100; i++)
    for (const int value : in[i]) bins[i % 3][value % 4] += value;
  std::printf("tally %ld\n", checksum(bins));
}

struct Record {
  const char* unused;
  std::string name;
  std::span<const int> view;
  std::optional<std::vector<short>> extra;
  std::array<std::unique_ptr<int>, 2> owned;
  long total = 0;
};

void members() {
  const std::vector<int> pool = {1, 2, 3, 4, 5, 6, 7, 8};
  std::vector<Record> records(20);
  for (int i = 0; i < 20; i++) {
    records[i].unused = reinterpret_cast<const char*>(8);
    records[i].name.assign(i * 2, static_cast<char>('a' + i));
    records[i].view = std::span(pool).subspan(i % 5, i % 4);
    if (i % 3 == 0) records[i].extra.emplace(i, 2);
    records[i].owned[i % 2] = std::make_unique<int>(i);
  }
  gpu for (Record& record : records) {
    long total = 0;
    for (const char* letter = record.name.c_str(); *letter != 0; letter++) total += *letter;
    for (const int value : record.view) total += value;
    if (record.extra) total += record.extra->size() + (record.extra->empty() ? 0 : record.extra->back());
    for (const auto& number : record.owned) total += number ? *number : 1000;
    record.total = total;
  }
  long sum = 0;
  for (const Record& record : records) sum = sum * 3 + record.total + record.name.size();
  std::printf("members %ld\n", sum);
}

struct Link {
  Link* next;
  bool has_next;
  int value;
  int visits;
};

void ring() {
  std::vector<std::unique_ptr<Link>> links;
  for (int i = 0; i < 7; i++) links.emplace_back(new Link{reinterpret_cast<Link*>(64), false, i, 0});
  for (int i = 0; i < 7; i++) *links[i] = {links[(i + 3) % 7].get(), true, i, 0};
  Link end{reinterpret_cast<Link*>(64), false, 50, 0};
  Link* const head = links[0].get();
  Link* const stop = &end;
  long sum = 0;
  gpu for (int i = 0; i < 50; i++) {
    Link* at = i % 10 == 0 ? stop : head;
    for (int step = 0; step < i && at->has_next; step++) at = at->next;
    at->visits += 1;
    sum += at->value + (at == head ? 100 : 0);
  }
  std::printf("ring %ld %d %d %d\n", sum, links[0]->visits, links[5]->visits, end.visits);
}

struct Body {
  float place, pull;
};

void pointers_into_an_array() {
  std::vector<Body> bodies(30);
  std::vector<std::vector<const Body*>> cells(3);
  for (int i = 0; i < 30; i++) {
    bodies[i] = {static_cast<float>(i), 0};
    cells[i % 3].push_back(&bodies[i]);
  }
  gpu for (int i = 0; i < 30; i++) {
    float pull = 0;
    for (const Body* other : cells[i % 3])
      if (other != &bodies[i]) pull += other->place + static_cast<float>(other - bodies.data());
    bodies[i].pull = pull;
  }
  std::printf("neighbours %g %g\n", bodies[0].pull, bodies[29].pull);

  // These pointers are only compared.
  const std::vector<const Body*>& cell = cells[0];
  float found = 0;
  gpu for (int i = 0; i < 30; i++)
    if (cell[i % 10] == &bodies[i]) found += bodies[i].place + 1;
  std::printf("found %g\n", found);
}

std::vector<int> buckets[4] = {{1}, {2, 3}, {}, {4, 5, 6}};

void listed_and_global(const std::vector<int>* rows, int count) {
  int sum = 0;
  gpu<rows[count]> for (int i = 0; i < count; i++) {
    for (const int value : rows[i]) sum += value;
    for (const int value : buckets[i % 4]) sum += value;
  }
  std::printf("listed %d\n", sum);
}

void moving_pointers() {
  Rows rows = ragged(20);
  long sum = 0;
  gpu for (auto row = rows.begin(); row != rows.end(); ++row) sum += row->empty() ? 1 : row->back();
  std::vector<int>* const first = rows.data();
  gpu for (std::vector<int>* row = first + 19; row > first + 2; row -= 3)
    for (int& value : *row) value = -value;
  std::printf("moving %ld %ld\n", sum, checksum(rows));
}

struct Sparse {
  long count, entries;
  int** rows;
  int* columns;
};

void pointers_into_a_listed_array() {
  int columns[] = {1, 2, 2, 0, 1};
  int* rows[] = {columns, columns + 2, columns + 2, columns + 5};
  const Sparse matrix{3, 5, rows, columns};
  long sum = 0;
  gpu<matrix.rows[matrix.count + 1], matrix.columns[matrix.entries]> for (int i = 0; i < matrix.count; i++)
    for (int* column = matrix.rows[i]; column != matrix.rows[i + 1]; column++)
      sum += 10 * *column + (matrix.rows[*column + 1] - matrix.rows[*column]);
  std::printf("sparse %ld\n", sum);
}

void bits() {
  std::vector<bool> flags(200, true);
  gpu for (int i = 0; i < 150; i++) flags[i] = flags[i] && i % 3 == 0;
  gpu for (int i = 2; i < 10; i++)
    for (int k = 150 + i; k < 200; k += i) flags[k] = false;
  int count = 0;
  for (int i = 0; i < 200; i++) count += flags[i] ? i : 0;
  std::printf("bits %d\n", count);
}

void kept() {
  Rows rows = ragged(40);
  const gpupp::resident keep(rows);
  for (int round = 0; round < 4; round++) {
    int sum = 0;
    gpu for (int i = 0; i < 40; i++)
      for (const int value : rows[i]) sum += value;
    std::printf("kept %d\n", sum);
    if (round == 1) rows[3][0] = 1000;
    if (round == 2) rows[0].push_back(7);
  }
}

// Large enough that its pages are looked up in the system's list, and that its packed copy is recycled.
void kept_chain() {
  struct Step {
    Step* next;
    std::vector<int> counts;
  };
  std::vector<std::unique_ptr<Step>> steps(150000);
  for (auto& step : steps) step.reset(new Step{reinterpret_cast<Step*>(64), {}});
  for (std::size_t i = 1; i < steps.size(); i++) steps[i - 1]->next = steps[i].get();
  for (int i = 0; i < 4; i++) steps[i]->counts = {i};
  Step* const head = steps[0].get();
  const gpupp::resident keep(steps);
  for (int round = 0; round < 6; round++) {
    gpu for (int i = 0; i < 3; i++) {
      Step* at = head;
      for (int k = 0; k < i; k++) at = at->next;
      for (int& count : at->counts) count = 2 * count + i;
    }
    std::printf("chain %d %d %d\n", steps[1]->counts.back(), steps[2]->counts[0], steps[3]->counts[0]);
    if (round == 1) steps[2]->counts[0] = -50;
    if (round == 2) steps[1]->counts.resize(100000, 7);
    if (round == 3) steps[1]->counts = std::vector<int>{9};
    if (round == 4) steps[1]->next = steps[3].get();
  }
}

void resident_row() {
  Rows rows = ragged(5);
  std::vector<int>& last = rows[4];
  const gpupp::resident keep(last);
  gpu for (int i = 0; i < 4; i++) last[i] = 100 * i;
  int sum = 0;
  gpu for (int i = 1; i < 5; i++) sum += rows[i].back();
  std::printf("resident row %d\n", sum);
}

int main() {
  vectors_of_vectors();
  nested_tally();
  members();
  ring();
  pointers_into_an_array();
  listed_and_global(ragged(9).data(), 9);
  pointers_into_a_listed_array();
  moving_pointers();
  bits();
  kept();
  kept_chain();
  resident_row();
}
