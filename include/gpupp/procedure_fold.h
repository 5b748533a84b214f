// Folds on the host: each item starts from the identity, and its result joins an accumulator.
#ifndef GPUPP_PROCEDURE_FOLD_H
#define GPUPP_PROCEDURE_FOLD_H

#include <type_traits>

#include "launch.h"

namespace gpupp::detail {

template <class T, Fold Operation, bool TakesTies = false>
struct Accumulator {
  static constexpr bool is_bitwise =
      Operation == Fold::bit_and || Operation == Fold::bit_or || Operation == Fold::bit_xor;
  static_assert(std::is_arithmetic_v<T>, "gpupp: a reduction needs a number");
  static_assert(std::is_integral_v<T> || !is_bitwise, "gpupp: a reduction by & | or ^ needs an integer");

  explicit Accumulator(void* place) : result(static_cast<T*>(place)), given(*result), total(given) {}

  [[nodiscard]] T start() const {
    if constexpr (Operation == Fold::min || Operation == Fold::max) return given;
    if constexpr (Operation == Fold::bit_and) return static_cast<T>(-1);
    // Adding minus zero changes no number, so the compiler can drop that addition.
    if constexpr (Operation == Fold::add && std::is_floating_point_v<T>) return -T();
    return static_cast<T>(Operation == Fold::multiply || Operation == Fold::all);
  }

  [[nodiscard]] bool is_beaten_by(T value) const {
    if constexpr (std::is_floating_point_v<T>)
      if (__builtin_isnan(total)) return !__builtin_isnan(value);
    if constexpr (TakesTies) return Operation == Fold::min ? value <= total : value >= total;
    return Operation == Fold::min ? value < total : value > total;
  }

  void join(T value) {
    if constexpr (Operation == Fold::add) total = static_cast<T>(total + value);
    if constexpr (Operation == Fold::multiply && !std::is_same_v<T, bool>)
      total = static_cast<T>(total * value);
    if constexpr (Operation == Fold::multiply && std::is_same_v<T, bool>) total = total && value;
    if constexpr (Operation == Fold::min || Operation == Fold::max)
      total = is_beaten_by(value) ? value : total;
    has_set_follower = false;
    if constexpr (Operation == Fold::bit_and) total = static_cast<T>(total & value);
    if constexpr (Operation == Fold::bit_or) total = static_cast<T>(total | value);
    if constexpr (Operation == Fold::bit_xor) total = static_cast<T>(total ^ value);
    if constexpr (Operation == Fold::all) total = static_cast<T>(total != T() && value != T());
    if constexpr (Operation == Fold::any) total = static_cast<T>(total != T() || value != T());
  }

  void finish() const { *result = total; }

  T* result;
  T given;
  T total;
  bool has_set_follower = false;  ///< In the item that is about to join.
};

/// Keeps the value from the item that holds another fold's minimum or maximum.
template <class T, Fold Operation>
struct Follower {
  explicit Follower(void* place) : result(static_cast<T*>(place)), before(*result), total(before) {}

  [[nodiscard]] T start() const { return before; }

  /// Called for all of a leader's followers before any of them joins.
  template <class Leader>
  void tell(const T& value, Leader& leader) const {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison)
    if (Operation == Fold::at_last && __builtin_memcmp(&value, &before, sizeof(T)) != 0)
      leader.has_set_follower = true;
  }

  /// Called before `leader` joins `lead`, the same item's result.
  template <class Leader, class Lead>
  void join(const T& value, const Leader& leader, Lead lead) {
    bool wins = leader.is_beaten_by(lead);
    if constexpr (Operation == Fold::at_last) {
      // An item that left all variables alone ties with the identity, but has reached nothing.
      wins = wins || (lead == leader.total && (lead != leader.start() || leader.has_set_follower));
    }
    if (wins) total = value;
  }

  void finish() const { *result = total; }

  T* result;
  T before;
  T total;
};

}  // namespace gpupp::detail

#endif
