// Items with their types: how a body and the code around it put them into a plan and take them out.
#ifndef GPUPP_PLAN_ITEM_H
#define GPUPP_PLAN_ITEM_H

#include <initializer_list>
#include <memory>
#include <type_traits>
#include <utility>

#include "plan_runtime.h"

namespace gpupp::plan {

/// In place of a referenced object that cannot be copied, such as a stream.
struct Unstored {
  Unstored() = default;
  template <class T>
  Unstored(const T& /*object*/) {}
};

template <class Declared>
using Passed = std::conditional_t<std::is_reference_v<Declared>, Declared, std::decay_t<Declared>>;

template <class Declared, class Object = std::remove_cv_t<std::remove_reference_t<Passed<Declared>>>>
using Field = std::conditional_t<!std::is_reference_v<Declared> || std::is_copy_constructible_v<Object>,
                                 Object, Unstored>;

template <class Item>
struct EntryOf final : Entry {
  explicit EntryOf(Item&& stored) : item(std::move(stored)) {}
  explicit EntryOf(const Item& stored) : item(stored) {}
  Item item;
};

template <class Item>
Item& item_of(Entry& entry) {
  return static_cast<EntryOf<Item>&>(entry).item;
}

/// The argument of plan_first or plan_last for a reference parameter.
template <class T>
struct Planned {
  Planned(T given) : value(std::move(given)) {}
  template <class Given, std::enable_if_t<!std::is_scalar_v<T> && std::is_convertible_v<Given, T>, int> = 0>
  Planned(Given&& given)
      : value(std::forward<Given>(given)) {}  // NOLINT(bugprone-forwarding-reference-overload)

  T value;
  bool is_forced = false;
};

template <class T>
Planned<T> forced(T value) {
  Planned<T> planned(std::move(value));
  planned.is_forced = true;
  return planned;
}

template <class Declared, auto Member>
struct Parameter {
  static constexpr bool is_reference = std::is_reference_v<Declared>;
  using Given = std::conditional_t<is_reference, Planned<Field<Declared>>, Field<Declared>>;

  template <class Item>
  static Field<Declared>& field(Item& item) {
    return item.*Member;
  }
  static Field<Declared>&& value(Given& given) {
    if constexpr (is_reference) {
      return std::move(given.value);
    } else {
      return std::move(given);
    }
  }
  static bool is_forced([[maybe_unused]] const Given& given) {
    if constexpr (is_reference) return given.is_forced;
    return false;
  }
};

/// What the operations in a body work on.
template <class Item, class... Parameters>
struct StageOf {
  Stage& untyped;
  bool has_result = true;

  [[nodiscard]] const Stage* untyped_stage() const { return &untyped; }

  int add_first(typename Parameters::Given... arguments) const { return add(End::front, arguments...); }
  int add_last(typename Parameters::Given... arguments) const { return add(End::back, arguments...); }

  template <class... Variables>
  int get_first(Variables&... variables) const {
    return get(End::front, variables...);
  }
  template <class... Variables>
  int get_last(Variables&... variables) const {
    return get(End::back, variables...);
  }

  /// For a stage that runs off the end of a body with a result type.
  template <class Result>
  Result no_result() {
    has_result = false;
    return Result();
  }

 private:
  int add(End end, typename Parameters::Given&... arguments) const {
    auto entry = std::make_unique<EntryOf<Item>>(Item{Parameters::value(arguments)...});
    unsigned long long bit = 1;
    for (const bool is_forced : std::initializer_list<bool>{Parameters::is_forced(arguments)...}) {
      if (is_forced) entry->forced |= bit;
      bit <<= 1U;
    }
    untyped.add(end, std::move(entry));
    return 1;
  }

  template <class Variable, class Value>
  static void store([[maybe_unused]] Variable& variable, [[maybe_unused]] Value& value) {
    if constexpr (!std::is_same_v<Value, Unstored>) variable = std::move(value);
  }

  template <class... Variables>
  int get(End end, Variables&... variables) const {
    static_assert(sizeof...(Variables) == sizeof...(Parameters),
                  "gpupp: plan_get_first and plan_get_last need a variable for each parameter");
    const EntryPointer entry = untyped.take(end);
    if (!entry) return 0;
    (store(variables, Parameters::field(item_of<Item>(*entry))), ...);
    return 1;
  }
};

struct OutsideBody {
  static const Stage* untyped_stage() { return nullptr; }
};

/// `*F`
template <class Item>
struct View {
  Plans& plans;

  /// A marker reads as an item of zeros.
  Item& operator[](Count position) const {
    thread_local Item marker;
    Entry* entry = entry_at(plans, position);
    return entry != nullptr ? item_of<Item>(*entry) : marker = Item();
  }

  friend View operator<<(View plan, const Item& item) { return plan.add(End::back, item); }
  friend View operator>>(const Item& item, View plan) { return plan.add(End::front, item); }
  friend View operator<<(Item& item, View plan) { return plan.remove(End::front, item); }
  friend View operator>>(View plan, Item& item) { return plan.remove(End::back, item); }

 private:
  [[nodiscard]] View add(End end, const Item& item) const {
    add_entry(plans, end, std::make_unique<EntryOf<Item>>(item));
    return *this;
  }
  [[nodiscard]] View remove(End end, Item& item) const {
    item = std::move(item_of<Item>(*remove_entry(plans, end)));
    return *this;
  }
};

template <class Item>
int size_of(View<Item> plan) {
  return entry_count(plan.plans);
}

}  // namespace gpupp::plan

#endif
