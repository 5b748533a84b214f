// optimized(auto): finds the share at which both sides finish together, and then lets that split compete
// with each side alone. It knows nothing of devices or clocks.
#ifndef GPUPP_RUNTIME_SPLIT_TUNER_H
#define GPUPP_RUNTIME_SPLIT_TUNER_H

namespace gpupp::detail {

struct SplitOutcome {
  double share = 0;
  double items = 0;
  double seconds = 0;
  double device_seconds = 0;  ///< Computing, while the host does too.
  double host_seconds = 0;
  bool is_cold = false;  ///< `seconds` holds one-time costs.
};

class Tuner {
 public:
  explicit Tuner(double first_share) : even_share_(first_share) {}

  [[nodiscard]] double share() const;
  void record(const SplitOutcome& outcome);

 private:
  enum class Way : unsigned char { split, device, host };

  void learn_speeds(const SplitOutcome& outcome);
  void next_contender();
  void enter(Way way, bool is_settled);

  Way way_ = Way::split;
  bool is_settled_ = false;
  int calls_ = 0;
  int warm_calls_ = 0;
  double seconds_ = 0;

  double even_share_;
  double host_an_item_ = 0;  ///< Estimated seconds, were the host alone.
  Way best_ = Way::split;
  double best_an_item_ = 0;  ///< 0 until a contender is measured.
  double contest_seconds_ = 0;
  double contest_items_ = 0;
  double settled_seconds_ = 0;
};

}  // namespace gpupp::detail

#endif
