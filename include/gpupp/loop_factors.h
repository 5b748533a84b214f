// A product of complex numbers: each iteration hands on its factor, and the host multiplies them in order.
#ifndef GPUPP_LOOP_FACTORS_H
#define GPUPP_LOOP_FACTORS_H

#include "loop_product.h"

namespace gpupp::detail {

/// The real or the imaginary parts of the factors.
template <class Real>
class FactorParts {
 public:
  explicit FactorParts(Count items) : count_(items), parts_(new Real[items > 0 ? items : 1]) {}
  FactorParts(const FactorParts&) = delete;
  FactorParts& operator=(const FactorParts&) = delete;
  ~FactorParts() { delete[] parts_; }

  [[nodiscard]] Real* first_part() const { return parts_; }

  /// `moduli` is for iterations that may have several factors.
  void multiply_with(const FactorParts& imaginary, Site site, const char* name, Address variable,
                     const ProductBytes* moduli = nullptr) const {
    Real re = peek_current<Real>(variable);
    Real im = peek_current<Real>(variable + sizeof(Real));
    const Real before = modulus(re, im);
    for (Count item = 0; item < count_; ++item) {
      const Real next = re * parts_[item] - im * imaginary.parts_[item];
      im = re * imaginary.parts_[item] + im * parts_[item];
      re = next;
      if (!__builtin_isfinite(re) || !__builtin_isfinite(im))
        fail_loop(site, "the factors of '%s' overflow or are no numbers; add logarithms", name);
    }
    if (moduli != nullptr) check_grouping(site, name, before, modulus(re, im), *moduli);
    poke_if_changed(variable, re);
    poke_if_changed(variable + sizeof(Real), im);
  }

 private:
  static Real modulus(Real re, Real im) { return static_cast<Real>(__builtin_hypot(re, im)); }

  Count count_;
  Real* parts_;
};

}  // namespace gpupp::detail

#endif
