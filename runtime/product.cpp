#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "gpupp/loop_product.h"

namespace gpupp::detail {
namespace {

/// Of the magnitude, within 2e-5 and exact for a power of two. Each join needs two, so log2() would be too
/// slow.
double logarithm_of(const Product& product) {
  const float x = static_cast<float>(static_cast<int>(product.digits >> 40)) * 0x1p-23F - 1;
  return static_cast<double>(product.exponent) +
         (x + x * (1 - x) * (0.44174F + x * (-0.26603F + x * (0.146314F + x * -0.044005F))));
}

/// Of a number that is finite and not 0. Its bits are the same under any floating-point mode.
Product magnitude_of(double number) {
  const auto bits = std::bit_cast<std::uint64_t>(std::abs(number));
  const auto biased = static_cast<long>(bits >> 52);
  if (biased > 0) return {bits << 11 | 1UL << 63, biased - 1023};
  const int zeros = std::countl_zero(bits);
  return {bits << zeros, -1011L - zeros};
}

float logarithm_of(double number) { return static_cast<float>(logarithm_of(magnitude_of(number))); }

/// The serial loop's result up to rounding, if that is certain.
template <class Real>
Real serial_product(Site site, const char* name, Real earlier, const Product& factors) {
  using Limits = std::numeric_limits<Real>;
  constexpr double inaccuracy = 0x1p-7;  // Of the logarithms, after a tree of joins.
  constexpr double lowest_normal = Limits::min_exponent - 1;
  constexpr double bits_of_rounding = 4;
  const auto fail = [&](const char* what) {
    fail_loop(site, "the factors of '%s' %s, so their order matters; add logarithms", name, what);
  };
  if ((factors.flags & Product::not_finite) != 0) fail("overflow or are no numbers");
  const Real start = (factors.flags & Product::negative) != 0 ? -earlier : earlier;
  const bool has_zero = (factors.flags & Product::zero) != 0;
  if (start == 0 || !std::isfinite(start)) return has_zero ? start * 0 : start;

  const double first = std::log2(std::abs(static_cast<double>(start)));
  if (factors.head > 0 && first + factors.head > Limits::max_exponent - inaccuracy) fail("overflow");
  const double lowest = first + logarithm_of(factors) - factors.tail;
  // Rounding may hold the serial product at a subnormal number, from which it could even overflow.
  if (lowest < lowest_normal && factors.rise > Limits::max_exponent - lowest_normal - 1)
    fail("underflow and grow again");
  if (has_zero) return start * 0;
  // Later factors magnify what an underflow has lost, or the number at which rounding has held it.
  if (factors.tail > bits_of_rounding && lowest < lowest_normal - bits_of_rounding)
    fail("underflow and grow again");
  constexpr long beyond_all = 4096;
  const int exponent = static_cast<int>(std::max(factors.exponent, -beyond_all));
  return static_cast<Real>(start * std::ldexp(static_cast<long double>(factors.digits), exponent - 63));
}

// A short call has a join for each item, and passing these through memory would double their time.
[[gnu::always_inline]] inline void append(void* product, const Product& right) {
  Product& left = *static_cast<Product*>(product);
  const bool has_ended = (left.flags & Product::zero) != 0;
  left.flags = (left.flags | right.flags) - (left.flags & right.flags & Product::negative);
  if (has_ended) return;
  left.rise = std::max({left.rise, right.rise, left.tail + right.head});
  if (right.head > 0) left.head = std::max(left.head, static_cast<float>(logarithm_of(left) + right.head));
  left.tail =
      left.tail > 0 ? std::max(right.tail, static_cast<float>(left.tail + logarithm_of(right))) : right.tail;
  __extension__ const auto digits = static_cast<unsigned __int128>(left.digits) * right.digits;
  const int carry = static_cast<int>(digits >> 127);
  left.digits = static_cast<unsigned long>(carry != 0 ? digits >> 64 : digits >> 63);
  left.exponent += right.exponent + carry;
}

}  // namespace

void append_product(void* product, const void* later) {
  append(product, *static_cast<const Product*>(later));
}

void append_factor(void* product, double factor) {
  Product one;
  if (factor == 0 || !std::isfinite(factor)) {
    one.flags = factor == 0 ? Product::zero : Product::not_finite;
  } else {
    one = magnitude_of(factor);
    if (one.exponent >= 0) one.head = one.tail = one.rise = logarithm_of(factor);
  }
  if (std::signbit(factor)) one.flags |= Product::negative;
  append(product, one);
}

void append_run(void* product, double last, double least, double most) {
  Product run = magnitude_of(last);
  if (last < 0) run.flags = Product::negative;
  const float lowest = least < 1 ? logarithm_of(least) : 0;
  if (most > 1) run.head = logarithm_of(most);
  if (std::abs(last) > least) run.tail = logarithm_of(last) - lowest;
  run.rise = run.head - lowest;
  append(product, run);
}

template <class Real>
void multiply_by_product(Site site, const char* name, Address variable, const ProductBytes& factors) {
  const Real earlier = peek_current<Real>(variable);
  poke_if_changed(variable, serial_product(site, name, earlier, __builtin_bit_cast(Product, factors)));
}

template <class Real>
void check_grouping(Site site, const char* name, Real before, Real after, const ProductBytes& moduli) {
  const auto factors = __builtin_bit_cast(Product, moduli);
  const Real serial = serial_product(site, name, before, factors);
  if ((factors.flags & Product::sunk) != 0 && std::max(serial, after) >= std::numeric_limits<Real>::min())
    fail_loop(site, "the factors of '%s' underflow within an iteration; add logarithms", name);
}

template void multiply_by_product<float>(Site, const char*, Address, const ProductBytes&);
template void multiply_by_product<double>(Site, const char*, Address, const ProductBytes&);
template void check_grouping<float>(Site, const char*, float, float, const ProductBytes&);
template void check_grouping<double>(Site, const char*, double, double, const ProductBytes&);

}  // namespace gpupp::detail
