:- module(gpupp_device_standard_source,
          [ standard_source/2,          % ?Name, ?Text
            complex_function/1          % ?Name
          ]).

/** <module> Parts of the standard library, in the C++ that gpupp translates

Each is parsed when a loop first names it. Its results are those that the C++
standard prescribes, down to which of two equal arguments comes back.
*/

%!  standard_source(?Name:atom, ?Text:string) is nondet.
standard_source(min, "
    template <class T> T min(T a, T b) { return b < a ? b : a; }").
standard_source(max, "
    template <class T> T max(T a, T b) { return a < b ? b : a; }").
standard_source(minmax, "
    template <class T> std::pair<T, T> minmax(T a, T b) { if (b < a) return {b, a}; return {a, b}; }").
standard_source(clamp, "
    template <class T> T clamp(T value, T low, T high) { return value < low ? low : high < value ? high : value; }").
standard_source(swap, "
    template <class T> void swap(T& a, T& b) { T first = a; a = b; b = first; }
    template <class T, size_t N> void swap(T (&a)[N], T (&b)[N]) {
      for (size_t k = 0; k < N; ++k) std::swap(a[k], b[k]);
    }").
standard_source(exchange, "
    template <class T, class U> T exchange(T& object, U value) { T old = object; object = value; return old; }").
standard_source(gcd, "
    template <class A, class B> auto gcd(A first, B second) {
      auto a = true ? first : second;
      auto b = true ? second : first;
      if (a < 0) a = -a;
      if (b < 0) b = -b;
      while (b != 0) { auto rest = a % b; a = b; b = rest; }
      return a;
    }").
standard_source(lcm, "
    template <class A, class B> auto lcm(A a, B b) {
      const auto divisor = std::gcd(a, b);
      return divisor == 0 ? divisor : std::gcd(a, B(0)) / divisor * std::gcd(A(0), b);
    }").
standard_source(lerp, "
    template <class T> T lerp(T a, T b, T t) {
      if ((a <= 0 && b >= 0) || (a >= 0 && b <= 0)) return t * b + (1 - t) * a;
      if (t == 1) return b;
      const T x = a + t * (b - a);
      return (t > 1) == (b > a) ? std::max(x, b) : std::min(x, b);
    }").
standard_source(fpclassify, "
    template <class T> int fpclassify(T x) {
      return std::isnan(x) ? FP_NAN : std::isinf(x) ? FP_INFINITE : x == 0 ? FP_ZERO
           : std::isnormal(x) ? FP_NORMAL : FP_SUBNORMAL;
    }").
standard_source(scalbln, "
    template <class T> auto scalbln(T x, long power) { return std::ldexp(x, (int)std::clamp(power, -99999L, 99999L)); }").
standard_source(rotl, "
    template <class T> T rotl(T x, int by) { const int last = 8 * sizeof x - 1; return x << (by & last) | x >> (-by & last); }").
standard_source(rotr, "
    template <class T> T rotr(T x, int by) { return std::rotl(x, -by); }").
standard_source(mul24, "
    template <class T> T mul24(T a, T b) { return a * b; }").
standard_source(mad24, "
    template <class T> T mad24(T a, T b, T c) { return a * b + c; }").
standard_source(clz, "
    template <class T> T clz(T x) { return std::countl_zero(x); }").
standard_source(strlen, "
    size_t strlen(const char* text) { size_t length = 0; while (text[length] != 0) ++length; return length; }").
standard_source(size, "
    template <class T, size_t N> size_t size(T (&)[N]) { return N; }
    template <class T, size_t N> size_t size(std::array<T, N>&) { return N; }").
standard_source(begin, "
    template <class T, size_t N> T* begin(T (&items)[N]) { return items; }
    template <class T, size_t N> T* begin(std::array<T, N>& items) { return items.begin(); }").
standard_source(end, "
    template <class T, size_t N> T* end(T (&items)[N]) { return items + N; }
    template <class T, size_t N> T* end(std::array<T, N>& items) { return items.end(); }").
standard_source(fill, "
    template <class T, class U> void fill(T* at, T* end, U value) { for (; at != end; ++at) *at = value; }").
standard_source(fill_n, "
    template <class T, class U> T* fill_n(T* at, long count, U value) { while (count-- > 0) *at++ = value; return at; }").
standard_source(copy_n, "
    template <class T, class U> U* copy_n(T* at, long count, U* to) { while (count-- > 0) *to++ = *at++; return to; }").
standard_source(iota, "
    template <class T, class U> void iota(T* at, T* end, U value) { for (; at != end; ++value) *at++ = value; }").
standard_source(next_permutation, "
    template <class T> bool next_permutation(T* first, T* end) {
      if (first == end) return false;
      T* falling = end - 1;
      while (falling != first && !(falling[-1] < *falling)) --falling;
      if (falling != first) {
        T* larger = end - 1;
        while (!(falling[-1] < *larger)) --larger;
        std::swap(falling[-1], *larger);
      }
      std::reverse(falling, end);
      return falling != first;
    }").
standard_source(sort, "
    // Only for numbers, where the order of equal ones cannot show.
    template <class T> void sort(T* first, T* end) {
      for (T* next = first; next != end; ++next) {
        for (T* at = next; at != first && +*at < +at[-1]; --at) std::swap(*at, at[-1]);
      }
    }").
standard_source(copy, "
    template <class T, class U> U* copy(T* at, T* end, U* to) { while (at != end) *to++ = *at++; return to; }").
standard_source(reverse, "
    template <class T> void reverse(T* at, T* end) { while (at != end && at != --end) std::swap(*at++, *end); }").
standard_source(accumulate, "
    template <class T, class U> U accumulate(T* at, T* end, U sum) {
      for (; at != end; ++at) sum = sum + *at;
      return sum;
    }").
standard_source(min_element, "
    template <class T> T* min_element(T* at, T* end) {
      T* least = at;
      for (; at != end; ++at) if (*at < *least) least = at;
      return least;
    }").
standard_source(max_element, "
    template <class T> T* max_element(T* at, T* end) {
      T* greatest = at;
      for (; at != end; ++at) if (*greatest < *at) greatest = at;
      return greatest;
    }").
standard_source(memcpy, "
    void* memcpy(void* to, const void* from, size_t bytes) {
      for (size_t k = 0; k < bytes; ++k) ((unsigned char*)to)[k] = ((const unsigned char*)from)[k];
      return to;
    }").
standard_source(memset, "
    void* memset(void* to, int value, size_t bytes) {
      for (size_t k = 0; k < bytes; ++k) ((unsigned char*)to)[k] = value;
      return to;
    }").
standard_source(bit_cast, "
    template <class To, class From> To bit_cast(From from) {
      To to;
      std::memcpy(&to, &from, sizeof(To));
      return to;
    }").
standard_source(sincos, "
    void sincos(double x, double* sine, double* cosine) { *sine = std::sin(x); *cosine = std::cos(x); }").
standard_source(sincosf, "
    void sincosf(float x, float* sine, float* cosine) { *sine = std::sin(x); *cosine = std::cos(x); }").
standard_source(pair, "
    template <class A, class B> struct pair { A first; B second; };").
standard_source(make_pair, "
    template <class A, class B> std::pair<A, B> make_pair(A a, B b) { return {a, b}; }").
standard_source(array, "
    template <class T, size_t N> struct array {
      T elements[N];
      T& operator[](size_t k) { return elements[k]; }
      T& at(size_t k) { return elements[k]; }
      T& front() { return elements[0]; }
      T& back() { return elements[N - 1]; }
      T* data() { return elements; }
      T* begin() { return elements; }
      T* end() { return elements + N; }
      size_t size() { return N; }
      void fill(T value) { for (size_t k = 0; k < N; ++k) elements[k] = value; }
    };").
standard_source(complex, "
    template <class T> struct complex {
      T re, im;
      complex(T x = 0, T y = 0) : re(x), im(y) {}
      T real() { return re; }
      T imag() { return im; }
      void real(T x) { re = x; }
      void imag(T y) { im = y; }
      complex& operator+=(complex z) { re += z.re; im += z.im; return *this; }
      complex& operator-=(complex z) { re -= z.re; im -= z.im; return *this; }
      // An infinite product or quotient stays infinite, as in Annex G of C.
      bool is_lost() { return std::isnan(re) && std::isnan(im); }
      bool is_infinite() { return std::isinf(re) || std::isinf(im); }
      bool is_finite() { return std::isfinite(re) && std::isfinite(im); }
      complex direction() {
        if (is_infinite()) return {std::copysign(T(std::isinf(re)), re), std::copysign(T(std::isinf(im)), im)};
        return {std::isnan(re) ? T(0) : re, std::isnan(im) ? T(0) : im};
      }
      complex times(complex z) { return {re * z.re - im * z.im, re * z.im + im * z.re}; }
      complex scaled(T x) { return {re * x, im * x}; }
      complex& operator*=(complex z) {
        complex product = times(z);
        if (product.is_lost() && (is_infinite() || z.is_infinite())) {
          product = direction().times(z.direction()).scaled(T(1) / T(0));
        }
        return *this = product;
      }
      complex& operator/=(complex z) {
        complex a = *this, b = z;  // Smith's scaling, which squares nothing.
        if (std::fabs(b.re) < std::fabs(b.im)) { a = {im, -re}; b = {z.im, -z.re}; }
        const T ratio = b.im / b.re, scale = b.re + b.im * ratio;
        complex quotient = {(a.re + a.im * ratio) / scale, (a.im - a.re * ratio) / scale};
        if (!quotient.is_lost()) return *this = quotient;
        if (z.re == 0 && z.im == 0) return *this = scaled(1 / z.re);
        if (is_infinite() && z.is_finite()) return *this = direction().times({z.re, -z.im}).scaled(T(1) / T(0));
        if (is_finite() && z.is_infinite()) return *this = times(complex(z.re, -z.im).direction()).scaled(0);
        return *this = quotient;
      }
      complex& operator+=(T x) { re += x; return *this; }
      complex& operator-=(T x) { re -= x; return *this; }
      complex& operator*=(T x) { re *= x; im *= x; return *this; }
      complex& operator/=(T x) { re /= x; im /= x; return *this; }
    };
    template <class T> complex<T> operator-(complex<T> z) { return {-z.re, -z.im}; }
    template <class T> complex<T> operator+(complex<T> a, complex<T> b) { return a += b; }
    template <class T> complex<T> operator-(complex<T> a, complex<T> b) { return a -= b; }
    template <class T> complex<T> operator*(complex<T> a, complex<T> b) { return a *= b; }
    template <class T> complex<T> operator/(complex<T> a, complex<T> b) { return a /= b; }
    template <class T> complex<T> operator+(complex<T> z, T x) { return {z.re + x, z.im}; }
    template <class T> complex<T> operator-(complex<T> z, T x) { return {z.re - x, z.im}; }
    template <class T> complex<T> operator*(complex<T> z, T x) { return {z.re * x, z.im * x}; }
    template <class T> complex<T> operator/(complex<T> z, T x) { return {z.re / x, z.im / x}; }
    template <class T> complex<T> operator+(T x, complex<T> z) { return {x + z.re, z.im}; }
    template <class T> complex<T> operator-(T x, complex<T> z) { return {x - z.re, -z.im}; }
    template <class T> complex<T> operator*(T x, complex<T> z) { return {x * z.re, x * z.im}; }
    template <class T> complex<T> operator/(T x, complex<T> z) { return complex<T>(x) /= z; }
    template <class T> bool operator==(complex<T> a, complex<T> b) { return a.re == b.re && a.im == b.im; }
    template <class T> bool operator!=(complex<T> a, complex<T> b) { return !(a == b); }
    template <class T> T real(complex<T> z) { return z.re; }
    template <class T> T imag(complex<T> z) { return z.im; }
    template <class T> T norm(complex<T> z) { return z.re * z.re + z.im * z.im; }
    template <class T> T abs(complex<T> z) { return std::hypot(z.re, z.im); }
    template <class T> T arg(complex<T> z) { return std::atan2(z.im, z.re); }
    template <class T> complex<T> conj(complex<T> z) { return {z.re, -z.im}; }
    template <class T> complex<T> exp(complex<T> z) {
      return std::exp(z.re) * complex<T>(std::cos(z.im), std::sin(z.im));
    }").

%!  complex_function(?Name:atom) is nondet.
%
%   Name comes with std::complex, and is found only through an argument.
complex_function(real).
complex_function(imag).
complex_function(norm).
complex_function(arg).
complex_function(conj).
