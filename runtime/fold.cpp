#include "runtime/fold.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <string>

#include "gpupp/loop_product.h"
#include "runtime/failure.h"

namespace gpupp::detail {
namespace {

std::size_t rounded_up(std::size_t size, std::size_t unit) { return parts(size, unit) * unit; }

bool is_extreme(Fold fold) { return fold == Fold::min || fold == Fold::max; }

template <class T>
T load(const std::byte* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
bool is_nan(T value) {
  return std::is_floating_point_v<T> && std::isnan(value);
}

template <class T>
T identity_of(Fold fold, T earlier) {
  using Limits = std::numeric_limits<T>;
  // fmin replaces a NaN and `if (v < best)` keeps it. Only the body knows which it does.
  if (is_extreme(fold) && is_nan(earlier)) return earlier;
  switch (fold) {
    case Fold::multiply:
    case Fold::all:
      return T{1};
    case Fold::min:
      return Limits::has_infinity ? Limits::infinity() : Limits::max();
    case Fold::max:
      return Limits::has_infinity ? static_cast<T>(-Limits::infinity()) : Limits::lowest();
    case Fold::bit_and:
      return static_cast<T>(-1);
    default:
      return static_cast<T>(-0.0);  // Adding +0.0 would change -0.0.
  }
}

template <class T>
T combined(Fold fold, T left, T right) {
  // Partial results may overflow where the serial order does not, so integers wrap.
  using Arithmetic = std::conditional_t<std::is_integral_v<T>, std::uint64_t, T>;
  const auto a = static_cast<Arithmetic>(+left);
  const auto b = static_cast<Arithmetic>(+right);
  if constexpr (std::is_integral_v<T>) {
    if (fold == Fold::bit_and) return static_cast<T>(a & b);
    if (fold == Fold::bit_or) return static_cast<T>(a | b);
    if (fold == Fold::bit_xor) return static_cast<T>(a ^ b);
  }
  if (fold == Fold::all) return static_cast<T>(a != 0 && b != 0);
  if (fold == Fold::any) return static_cast<T>(a != 0 || b != 0);
  const Arithmetic result = fold == Fold::multiply ? a * b : a + b;
  return static_cast<T>(result);
}

}  // namespace

Folds::Folds(const Call& call) : call_(call) {
  std::size_t size = 0;
  std::size_t alignment = 1;
  for (int number = 0; number < call.size(); ++number) {
    const Parameter& parameter = call.parameter(number);
    if (parameter.role != Role::fold) continue;
    const std::size_t unit =
        is_companion(parameter.fold) || is_product(parameter) ? word : parameter.type.size;
    fields_.push_back({number, rounded_up(size, unit), rounded_up(parameter.type.size, unit)});
    size = fields_.back().offset + fields_.back().size;
    alignment = std::max(alignment, unit);
  }
  identity_.resize(rounded_up(size, alignment));
  for (const Field& field : fields_) {
    const Parameter& parameter = call.parameter(field.parameter);
    const auto* earlier = static_cast<const std::byte*>(call.argument(field.parameter).data);
    if (is_companion(parameter.fold)) {
      std::memcpy(&identity_[field.offset], earlier, parameter.type.size);
      continue;
    }
    if (is_product(parameter)) {
      std::memcpy(&identity_[field.offset], empty_product().bytes, sizeof(Product));
      continue;
    }
    visit_scalar(parameter.type.scalar, [&]<class T>(T) {
      const T value = identity_of(parameter.fold, load<T>(earlier));
      std::memcpy(&identity_[field.offset], &value, sizeof value);
    });
  }
}

/// Where the last extreme counts, the right side wins a tie, unless no item there assigned anything.
bool Folds::wins_tie(const Field& field, const std::byte* right) const {
  const auto is_assigned = [&](const Field& some) {
    return std::memcmp(right + some.offset, &identity_[some.offset], some.size) != 0;
  };
  if ((call_.parameter(field.parameter).access & overwrites) != 0) return true;
  return std::any_of(fields_.begin(), fields_.end(), [&](const Field& other) {
    const Parameter& companion = call_.parameter(other.parameter);
    return companion.fold == Fold::at_last && companion.partner == field.parameter &&
           (is_assigned(field) || is_assigned(other));
  });
}

void Folds::join_field(const Field& field, std::byte* left, const std::byte* right) const {
  const Parameter& parameter = call_.parameter(field.parameter);
  if (is_product(parameter)) return append_product(left + field.offset, right + field.offset);
  visit_scalar(parameter.type.scalar, [&]<class T>(T) {
    const T a = load<T>(left + field.offset);
    const T b = load<T>(right + field.offset);
    if (!is_extreme(parameter.fold)) {
      const T result = combined(parameter.fold, a, b);
      std::memcpy(left + field.offset, &result, sizeof result);
    } else if ((parameter.fold == Fold::min ? b < a : a < b) || (is_nan(a) && !is_nan(b)) ||
               (a == b && wins_tie(field, right))) {
      for (const Field& other : fields_)
        if (&other == &field || call_.parameter(other.parameter).partner == field.parameter)
          std::memcpy(left + other.offset, right + other.offset, other.size);
    }
  });
}

void Folds::join(std::byte* left, const std::byte* right) const {
  for (const Field& field : fields_)
    if (!is_companion(call_.parameter(field.parameter).fold)) join_field(field, left, right);
}

void Folds::require_certain_ties() const {
  const auto is_as_at_start = [&](const Field& field) {
    return std::memcmp(call_.argument(field.parameter).data, &identity_[field.offset],
                       call_.parameter(field.parameter).type.size) == 0;
  };
  for (const Field& leader : fields_) {
    bool was_tied = false;
    bool is_certain = false;
    for (const Field& field : fields_) {
      const Parameter& companion = call_.parameter(field.parameter);
      if (companion.fold != Fold::at_last || companion.partner != leader.parameter) continue;
      was_tied |= is_as_at_start(leader) && !is_as_at_start(field);
      is_certain |= (companion.access & overwrites) != 0;
    }
    if (was_tied && !is_certain)
      throw Failure(std::string("every candidate for '") + call_.parameter(leader.parameter).name +
                    "' is its type's worst value, so the last cannot be told; give it a wider type");
  }
}

void Folds::commit(std::vector<std::byte> records) const {
  if (records.empty()) return;
  const std::size_t size = record_size();
  const std::size_t count = records.size() / size;
  for (std::size_t span = 1; span < count; span *= 2)
    for (std::size_t at = 0; at + span < count; at += 2 * span)
      join(&records[at * size], &records[(at + span) * size]);
  std::vector<std::byte> total = identity_;
  for (const Field& field : fields_)
    std::memcpy(&total[field.offset], call_.argument(field.parameter).data,
                call_.parameter(field.parameter).type.size);
  join(total.data(), records.data());
  for (const Field& field : fields_)
    std::memcpy(call_.argument(field.parameter).data, &total[field.offset],
                call_.parameter(field.parameter).type.size);
}

}  // namespace gpupp::detail
