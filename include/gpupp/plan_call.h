// A call of a procedure: a slot for each argument gives each stage its value, and takes what the stage left.
#ifndef GPUPP_PLAN_CALL_H
#define GPUPP_PLAN_CALL_H

#include <cstddef>
#include <type_traits>
#include <utility>
#include <vector>

#include "plan_item.h"

namespace gpupp::plan {

struct Slot {
  static constexpr bool is_reduction = false;
  void finish(const Stage& /*stage*/) const {}
  void merge(void* /*value*/) const {}
};

template <class T>
struct Copied : Slot {
  T& argument;

  /// The calls of a chain share the argument, so it is moved only if it must be.
  [[nodiscard]] std::remove_const_t<T> first(const Stage& /*stage*/) const {
    if constexpr (std::is_copy_constructible_v<T>) {
      return argument;
    } else {
      return std::move(argument);
    }
  }
  template <class Stored>
  Stored&& planned(const Stage& /*stage*/, Stored& stored, bool /*is_forced*/) const {
    return std::move(stored);
  }
};

template <class T>
struct Shared : Slot {
  T& variable;

  [[nodiscard]] T& first(const Stage& /*stage*/) const { return variable; }
  template <class Stored>
  T& planned(const Stage& /*stage*/, [[maybe_unused]] Stored& stored, [[maybe_unused]] bool is_forced) const {
    if constexpr (std::is_same_v<T, Stored> && std::is_move_assignable_v<T>) {
      if (is_forced) variable = std::move(stored);
    }
    return variable;
  }
};

template <class T, class Merge>
struct Reduced {
  static constexpr bool is_reduction = true;
  /// On a cache line of its own.
  struct alignas(64) alignas(T) Part {
    T value;
  };

  T& total;
  Merge merge_into;
  std::vector<Part> parts;  ///< One for each thread.

  T& first(const Stage& stage) { return parts[stage.lane].value; }
  T& planned(const Stage& stage, T& stored, bool is_forced) {
    if (is_forced) first(stage) = std::move(stored);
    return first(stage);
  }
  void finish(const Stage& stage) { merge_into(total, first(stage)); }
  void merge(void* value) { merge_into(total, *static_cast<T*>(value)); }
};

template <class T>
Copied<T> copied(T& argument) {
  return {{}, argument};
}

template <class T>
Shared<T> shared(T& variable) {
  return {{}, variable};
}

template <class T, class Merge>
Reduced<T, Merge> reduced(const Request& request, T& total, Merge merge) {
  using Part = typename Reduced<T, Merge>::Part;
  const auto lanes =
      static_cast<std::size_t>(request.calls) * static_cast<std::size_t>(request.thread_count());
  return {total, merge, std::vector<Part>(lanes, Part{total})};
}

template <class Run, class Merge>
struct BodyOf final : Body {
  BodyOf(Run& run_stage, Merge& merge_value) : run_(run_stage), merge_(merge_value) {}
  void run(Stage& stage, Entry* entry) override { run_(stage, entry); }
  void merge(std::size_t position, void* value) override { merge_(position, value); }

 private:
  Run& run_;
  Merge& merge_;
};

inline bool is_forced(const Stage& stage, const Entry& entry, std::size_t position) {
  return stage.is_first_resumed || (position < 64 && (entry.forced >> position & 1U) != 0);
}

template <class Result, class Item, class... Parameters, class... Declared, std::size_t... Positions,
          class... Slots>
Result call_with(const Request& request, Plans* plans,
                 Result (*body)(StageOf<Item, Parameters...>&, Declared...),
                 std::index_sequence<Positions...> /*positions*/, Slots&... slots) {
  constexpr bool is_void = std::is_void_v<Result>;
  [[maybe_unused]] std::conditional_t<is_void, int, std::remove_const_t<Result>> result{};
  auto run = [&](Stage& stage, Entry* entry) {
    StageOf<Item, Parameters...> typed{stage};
    const auto run_body = [&] {
      if (entry == nullptr) return body(typed, slots.first(stage)...);
      return body(typed, slots.planned(stage, Parameters::field(item_of<Item>(*entry)),
                                       is_forced(stage, *entry, Positions))...);
    };
    if constexpr (!is_void) {
      auto returned = run_body();
      const Exclusion exclusion(stage);
      if (typed.has_result) result = std::move(returned);
      (slots.finish(stage), ...);
    } else if constexpr ((Slots::is_reduction || ...)) {
      run_body();
      const Exclusion exclusion(stage);
      (slots.finish(stage), ...);
    } else {
      run_body();
    }
  };
  auto merge = [&]([[maybe_unused]] std::size_t position, [[maybe_unused]] void* value) {
    ((position == Positions ? slots.merge(value) : void()), ...);
  };
  BodyOf<decltype(run), decltype(merge)> erased(run, merge);
  run_call(request, plans, erased);
  if constexpr (!is_void) return result;
}

template <class Function, class... Slots>
auto call(const Request& request, Plans* plans, Function* body, Slots... slots) {
  return plan::call_with(request, plans, body, std::index_sequence_for<Slots...>(), slots...);
}

}  // namespace gpupp::plan

#endif
