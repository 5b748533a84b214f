// A floating product that no order of its factors can take out of range. It also notes how far the running
// product moves on the way, which tells whether the serial loop stays in range.
#ifndef GPUPP_LOOP_PRODUCT_H
#define GPUPP_LOOP_PRODUCT_H

#include "loop_variable.h"

namespace gpupp::detail {

/// Some factors in a row. runtime/kernels/product.cl has the same.
struct Product {
  enum Flag : unsigned {
    negative = 1,
    zero = 2,        ///< A factor is 0. The numbers below are about the factors before it.
    not_finite = 4,  ///< A factor is infinite or NaN.
    sunk = 8,        ///< An iteration's own complex product has underflowed.
  };

  /// The magnitude is `digits` * 2^(`exponent` - 63), and the highest digit is set.
  unsigned long digits = 1UL << 63;
  long exponent = 0;
  /// Binary logarithms of the largest product of neighbours: from the first on, up to the last, and anywhere.
  float head = 0;
  float tail = 0;
  float rise = 0;
  unsigned flags = 0;
};

/// As a parameter of a procedure. An item on the host has one factor, and leaves that here as a `double`.
using ProductBytes = Blob<sizeof(Product)>;

inline ProductBytes empty_product() { return __builtin_bit_cast(ProductBytes, Product()); }

inline void set_factor(ProductBytes& item, double factor) { poke(item.bytes, factor); }

/// These lengthen the Product at `product`: by another, by one factor, or by factors whose running product
/// went from 1 to `last`, with a magnitude from `least` to `most`.
void append_product(void* product, const void* later);
void append_factor(void* product, double factor);
void append_run(void* product, double last, double least, double most);

/// Multiplies the variable as the serial loop does, or throws if the order of the factors matters.
template <class Real>
void multiply_by_product(Site site, const char* name, Address variable, const ProductBytes& factors);

/// For a complex variable, which went from `before` to `after` as each iteration's factors were taken
/// together. Throws if the serial loop may differ. `moduli` are those of the single factors.
template <class Real>
void check_grouping(Site site, const char* name, Real before, Real after, const ProductBytes& moduli);

/// Multiplies plainly for as long as the running product stays near 1.
template <>
struct Accumulator<ProductBytes, Fold::multiply> {
  explicit Accumulator(void* place) : result_(place) {}

  [[nodiscard]] static ProductBytes start() {
    ProductBytes item{};
    set_factor(item, 1);
    return item;
  }

  void join(ProductBytes item) {
    // Product::rise may be too large by the span of these, which must be small even for `float`.
    constexpr double reach = 0x1p40;
    const auto factor = peek<double>(item.bytes);
    const double next = last_ * factor;
    const double size = __builtin_fabs(next);
    if (size >= 1 / reach && size <= reach) {
      last_ = next;
      least_ = size < least_ ? size : least_;
      most_ = size > most_ ? size : most_;
    } else {
      finish();
      append_factor(result_, factor);
      last_ = least_ = most_ = 1;
    }
  }

  void finish() const { append_run(result_, last_, least_, most_); }

 private:
  void* result_;
  double last_ = 1;
  double least_ = 1;
  double most_ = 1;
};

}  // namespace gpupp::detail

#endif
