#include <algorithm>
#include <cmath>
#include <limits>

#include "gpupp/loop_product.h"

namespace gpupp::detail {
namespace {

/// Of the magnitude.
double logarithm_of(const Product& product) {
  return static_cast<double>(product.exponent) +
         std::log2(static_cast<float>(product.digits >> 40) * 0x1p-23F);
}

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
  if (factors.tail > bits_of_rounding && lowest < lowest_normal - bits_of_rounding) {
    // The digits that an underflow loses matter only if later factors lift them back into the range.
    if (lowest >= lowest_normal - Limits::digits || factors.tail > Limits::digits)
      fail("underflow and grow again");
    return start * 0;
  }
  constexpr long beyond_all = 4096;
  const int exponent = static_cast<int>(std::max(factors.exponent, -beyond_all));
  return static_cast<Real>(start * std::ldexp(static_cast<long double>(factors.digits), exponent - 63));
}

}  // namespace

Product joined(const Product& left, const Product& right) {
  Product both = left;
  both.flags = (left.flags | right.flags) - (left.flags & right.flags & Product::negative);
  if ((left.flags & Product::zero) != 0) return both;
  __extension__ const auto digits = static_cast<unsigned __int128>(left.digits) * right.digits;
  const int carry = static_cast<int>(digits >> 127);
  both.digits = static_cast<unsigned long>(digits >> (63 + carry));
  both.exponent += right.exponent + carry;
  both.head = std::max(left.head, static_cast<float>(logarithm_of(left) + right.head));
  both.tail = std::max(right.tail, static_cast<float>(left.tail + logarithm_of(right)));
  both.rise = std::max({left.rise, right.rise, left.tail + right.head});
  return both;
}

Product product_of(double factor) {
  Product one;
  if (std::signbit(factor)) one.flags = Product::negative;
  if (factor == 0 || !std::isfinite(factor)) {
    one.flags |= factor == 0 ? Product::zero : Product::not_finite;
    return one;
  }
  int exponent = 0;
  one.digits = static_cast<unsigned long>(std::frexp(std::abs(factor), &exponent) * 0x1p64);
  one.exponent = exponent - 1;
  if (exponent > 0) one.head = one.tail = one.rise = static_cast<float>(logarithm_of(one));
  return one;
}

Product product_of(double last, double least, double most) {
  const auto logarithm = [](double ratio) { return std::log2(static_cast<float>(ratio)); };
  Product run = product_of(last);
  run.head = logarithm(most);
  run.tail = logarithm(std::abs(last) / least);
  run.rise = logarithm(most / least);
  return run;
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
