// Answers the callouts of one pattern on one subject.
#pragma once

#include <string_view>
#include <unordered_set>
#include <vector>

#include "preproc/engine/scanner/balance.h"
#include "preproc/engine/scanner/trail.h"
#include "preproc/engine/scanner/translation.h"

namespace gpupp::scanner {

class Attempt {
 public:
  Attempt(const Expression& expression, const std::vector<Callout>& callouts, std::string_view subject,
          CodeMap& code);

  // Prepares for a match at `start`. What is known to fail stays known.
  void restart(std::size_t start);

  // Whether matching may go on past callout number `index`.
  bool passes(std::size_t index, std::size_t position);

  std::vector<Capture> capture_tree() const { return trail_.capture_tree(); }

 private:
  // All that decides whether the rest of the expression matches after a checkpoint.
  struct State {
    std::size_t callout;
    std::size_t position;
    std::size_t test;
    std::size_t fence;

    bool operator==(const State&) const = default;
  };
  struct StateHash {
    std::size_t operator()(const State& state) const noexcept;
  };
  struct Checkpoint {
    State state;
    std::size_t trail_size;
  };

  bool open_group(const Callout& callout, std::size_t position);
  bool close_group(const Callout& callout, std::size_t position);
  bool enter_checkpoint(std::size_t index, std::size_t position);
  void undo();
  bool jump_passes(const Callout& callout, std::size_t position) const;
  std::size_t only_end(const Callout& callout, std::size_t begin);

  bool holds(const Condition& condition, Extent group);
  bool call_holds(const Condition& call, Extent group);
  std::string_view text_of(const Operand& operand, Extent group) const;
  void assign(const Operand& output, std::string value);

  const Expression& expression_;
  const std::vector<Callout>& callouts_;
  std::string_view subject_;
  CodeMap& code_;
  Trail trail_;
  std::size_t fence_ = unbounded;
  std::size_t tests_opened_ = 0;
  std::vector<Extent> last_bounded_;  // For each group.
  std::vector<Checkpoint> checkpoints_;
  std::unordered_set<State, StateHash> failed_;
  std::size_t furthest_failure_ = 0;
};

}  // namespace gpupp::scanner
