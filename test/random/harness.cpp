#include "harness.h"

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <numeric>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "generator/dice.h"

namespace harness {
namespace {

struct Way {
  const char* name;
  const char* balance;
  double share;
};

const std::vector<Way> host_ways = {{"threads", "auto", 0.5}};
const std::vector<Way> device_ways = {
    {"plain", "off", 1},    {"balanced", "on", 1},          {"refilled", "refill", 1},
    {"split", "off", 0.37}, {"balanced split", "on", 0.71}, {"automatic", "auto", 1}};

/// Keeps the twin's records, and then holds each annotated run against them.
class Comparison : public Run {
 public:
  explicit Comparison(const Program& program) : program_(program), dice_(program.seed) {
    program.twin(*this);
    is_twin_ = false;
  }

  /// What went wrong, or nothing.
  std::string run_annotated(double share) {
    dice_ = generator::Dice(program_.seed);
    share_ = share;
    position_ = 0;
    call_ = 0;
    problem_.clear();
    try {
      program_.annotated(*this);
      if (position_ != expected_.size()) report("the number of records differs");
    } catch (const std::exception& error) {
      report(error.what());
    }
    return problem_;
  }

  std::uint64_t draw() override { return dice_.bits(); }
  double share() const override { return share_; }

  void begin_call(int size) override {
    call_++;
    size_ = size;
  }

  void record(const char* name, long index, std::uint64_t value) override {
    if (is_twin_) return expected_.push_back(value);
    const std::uint64_t expected = expected_.at(position_++);
    if (value == expected || !problem_.empty()) return;
    report(std::string(name) + "[" + std::to_string(index) + "] is " +
           std::to_string(static_cast<std::int64_t>(value)) + ", and the twin's is " +
           std::to_string(static_cast<std::int64_t>(expected)));
  }

 private:
  void report(const std::string& problem) {
    if (!problem_.empty()) return;
    problem_ = "call " + std::to_string(call_) + ", n = " + std::to_string(size_) + ": " + problem;
  }

  Program program_;
  generator::Dice dice_;
  bool is_twin_ = true;
  std::vector<std::uint64_t> expected_;
  std::size_t position_ = 0;
  double share_ = 1;
  int call_ = 0;
  int size_ = 0;
  std::string problem_;
};

bool passes(const Program& program, const std::string& device) {
  Comparison comparison(program);
  setenv("GPUPP_DEVICE", device.c_str(), 1);
  for (const Way& way : device == "host" ? host_ways : device_ways) {
    setenv("GPUPP_BALANCE", way.balance, 1);
    const std::string problem = comparison.run_annotated(way.share);
    if (problem.empty()) continue;
    std::printf("error: seed %d on %s, %s: %s\n", program.seed, device.c_str(), way.name, problem.c_str());
    return false;
  }
  std::printf("ok: seed %d on %s\n", program.seed, device.c_str());
  return true;
}

}  // namespace

void shuffle(Run& run, int* first, int count) {
  std::iota(first, first + count, 0);
  for (int k = 1; k < count; k++) std::swap(first[k], first[run.draw() % (k + 1)]);
}

int check(std::initializer_list<Program> programs, int argc, char** argv) {
  if (argc < 2) {
    std::fprintf(stderr, "usage: %s host|DEVICE...\n", argv[0]);
    return 2;
  }
  // After a crash, the last line tells which seed came before.
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  int status = 0;
  for (const std::string& device : std::vector<std::string>(argv + 1, argv + argc))
    for (const Program& program : programs)
      if (!passes(program, device)) status = 1;
  return status;
}

}  // namespace harness
