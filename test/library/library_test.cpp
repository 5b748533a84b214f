// Each function of preproc/library against the one of its name in glibc, libgcc or libstdc++.
#include <dlfcn.h>
#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <cmath>
#include <complex>
#include <cstdlib>
#include <limits>
#include <random>
#include <string>
#include <tuple>
#include <vector>

namespace {

template <class Function>
struct Pair {
  explicit Pair(const std::string& name) {
    static void* const library = dlopen(GPUPP_LIBRARY, RTLD_NOW);
    ours = reinterpret_cast<Function*>(dlsym(library, name.c_str()));
    hosts = reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name.c_str()));
    if (ours == nullptr || hosts == nullptr || ours == hosts) throw std::runtime_error("no two of " + name);
  }
  Function* ours;
  Function* hosts;
};

/// `observe(function, input)` must give the same for both functions.
template <class Function, class Inputs, class Observe>
void expect_same(const std::string& name, const Inputs& inputs, Observe observe) {
  const Pair<Function> pair(name);
  for (const auto& input : inputs) {
    ASSERT_EQ(observe(pair.ours, input), observe(pair.hosts, input))
        << name << " of " << testing::PrintToString(input);
  }
}

std::vector<std::uint64_t> random_words() {
  std::mt19937_64 random(1);
  std::vector<std::uint64_t> words = {0, 1, ~0ULL};
  while (words.size() < 2000) words.push_back(random());
  return words;
}

struct Texts {
  std::string left;
  std::string right;
  std::size_t size;  ///< Within both, with their terminators.
};

void PrintTo(const Texts& texts, std::ostream* out) {
  *out << texts.left << ", " << texts.right << ", " << texts.size;
}

std::vector<Texts> random_texts(std::string_view letters, std::size_t longest) {
  std::mt19937_64 random(2);
  const auto text = [&](std::size_t most) {
    std::string bytes(random() % (most + 1), ' ');
    for (char& byte : bytes) byte = letters[random() % letters.size()];
    return bytes;
  };
  std::vector<Texts> all;
  while (all.size() < 5000) {
    const std::string left = text(longest);
    const std::string right = (random() % 2 == 0 ? left.substr(0, random() % 9) : "") + text(3);
    all.push_back({left, right, random() % (std::min(left.size(), right.size()) + 2)});
  }
  return all;
}

std::ptrdiff_t offset(const char* found, const std::string& text) {
  return found == nullptr ? -1 : found - text.data();
}

TEST(Library, Strings) {
  const auto texts = random_texts("aab\xe9", 20);
  expect_same<size_t(const char*)>("strlen", texts, [](auto f, auto& t) { return f(t.left.c_str()); });
  expect_same<size_t(const char*, size_t)>("strnlen", texts,
                                           [](auto f, auto& t) { return f(t.left.c_str(), t.size); });
  expect_same<int(const char*, const char*)>(
      "strcmp", texts, [](auto f, auto& t) { return std::clamp(f(t.left.c_str(), t.right.c_str()), -1, 1); });
  for (const char* name : {"strncmp", "memcmp", "bcmp"}) {
    expect_same<int(const char*, const char*, size_t)>(name, texts, [](auto f, auto& t) {
      return std::clamp(f(t.left.c_str(), t.right.c_str(), t.size), -1, 1);
    });
  }
  for (const char* name : {"strchr", "strrchr"}) {
    expect_same<char*(const char*, int)>(
        name, texts, [](auto f, auto& t) { return offset(f(t.left.c_str(), t.right[0]), t.left); });
  }
  for (const char* name : {"memchr", "memrchr"}) {
    expect_same<char*(const char*, int, size_t)>(
        name, texts, [](auto f, auto& t) { return offset(f(t.left.c_str(), t.right[0], t.size), t.left); });
  }
  expect_same<char*(const char*, const char*)>(
      "strstr", texts, [](auto f, auto& t) { return offset(f(t.left.c_str(), t.right.c_str()), t.left); });
  expect_same<size_t(const char*, size_t, size_t)>("_ZSt11_Hash_bytesPKvmm", texts, [](auto f, auto& t) {
    return f(t.left.c_str(), t.left.size(), t.size);
  });
}

TEST(Library, Copies) {
  const auto texts = random_texts("ab\xe9", 20);
  const auto copy = [](auto function, const Texts& input, auto... size) {
    std::string target = input.left + '\0' + std::string(30, '#');
    const std::ptrdiff_t result = offset(function(target.data(), input.right.c_str(), size...), target);
    return std::pair(result, target);
  };
  for (const char* name : {"strcpy", "stpcpy", "strcat"})
    expect_same<char*(char*, const char*)>(name, texts, copy);
  for (const char* name : {"strncpy", "strncat"}) {
    expect_same<char*(char*, const char*, size_t)>(name, texts,
                                                   [&](auto f, auto& t) { return copy(f, t, 2 * t.size); });
  }
}

TEST(Library, Characters) {
  std::vector<int> codes;
  for (int code = -128; code < 256; ++code) codes.push_back(code);
  for (const char* name : {"isalnum", "isalpha", "isblank", "iscntrl", "isgraph", "islower", "isprint",
                           "ispunct", "isspace", "isupper", "isxdigit", "tolower", "toupper"}) {
    expect_same<int(int)>(name, codes, [](auto f, int code) { return f(code); });
  }
  for (const char* name : {"isdigit", "isascii"})
    expect_same<int(int)>(name, codes, [](auto f, int code) { return f(code) != 0; });
}

TEST(Library, Numerals) {
  auto texts = random_texts("  \t-+0001179xXfzb", 8);
  for (const Texts& digits : random_texts("0123456789", 22)) texts.push_back(digits);
  for (const char* edge :
       {"9223372036854775807", "9223372036854775808", "-9223372036854775808", "-9223372036854775809",
        "18446744073709551615", "-18446744073709551615", "-18446744073709551616"})
    texts.push_back({edge, "", 0});
  const auto read = [](auto f, const Texts& input) { return f(input.left.c_str()); };
  expect_same<int(const char*)>("atoi", texts, read);
  for (const char* name : {"atol", "atoll"}) expect_same<long(const char*)>(name, texts, read);
  for (const char* name : {"strtol", "strtoll", "strtoul", "strtoull"}) {
    for (const int base : {0, 2, 8, 10, 16, 36}) {
      expect_same<long(const char*, char**, int)>(name, texts, [&](auto f, const Texts& input) {
        char* end = nullptr;
        const long value = f(input.left.c_str(), &end, base);
        return std::pair(value, offset(end, input.left));
      });
    }
  }
  const std::array payloads = {"", "12", "0x7b", "017", "word", "1 "};
  expect_same<double(const char*)>("nan", payloads,
                                   [](auto f, auto text) { return std::bit_cast<std::uint64_t>(f(text)); });
  expect_same<float(const char*)>("nanf", payloads,
                                  [](auto f, auto text) { return std::bit_cast<std::uint32_t>(f(text)); });
}

TEST(Library, Integers) {
  const auto words = random_words();
  const auto divide = [](auto f, std::uint64_t word) {
    const auto result = f(static_cast<long>(word), static_cast<short>(word >> 20) | 2);
    return std::pair(result.quot, result.rem);
  };
  expect_same<std::div_t(int, int)>("div", words, divide);
  for (const char* name : {"ldiv", "lldiv"}) expect_same<std::ldiv_t(long, long)>(name, words, divide);
  const auto apply = [](auto f, std::uint64_t word) { return f(static_cast<long>(word)); };
  expect_same<int(int)>("abs", words, apply);
  for (const char* name : {"labs", "llabs"}) expect_same<long(long)>(name, words, apply);
}

TEST(Library, RandomNumbers) {
  const auto words = random_words();
  const auto draw = [](auto f, std::uint64_t word) {
    auto state = std::bit_cast<std::array<unsigned short, 4>>(word);
    const auto value = f(state.data());
    return std::pair(value, state);
  };
  expect_same<double(unsigned short*)>("erand48", words, draw);
  for (const char* name : {"nrand48", "jrand48"}) expect_same<long(unsigned short*)>(name, words, draw);
  expect_same<int(unsigned*)>("rand_r", words, [](auto f, unsigned state) {
    const int value = f(&state);
    return std::pair(value, state);
  });
}

template <class Real>
class Reals : public testing::Test {
 protected:
  using Limits = std::numeric_limits<Real>;
  using Complex = std::complex<Real>;  // It is passed as C's complex numbers are.
  static constexpr bool is_float = std::is_same_v<Real, float>;

  static std::string name(const char* stem) { return std::string(stem) + (is_float ? "f" : ""); }

  /// All pairs of `specials` and their negatives.
  static std::vector<Complex> grid(std::vector<Real> specials) {
    for (const Real value : std::vector(specials)) specials.push_back(-value);
    std::vector<Complex> all;
    for (const Real x : specials) {
      for (const Real y : specials) all.emplace_back(x, y);
    }
    return all;
  }

  static std::vector<Complex> special_points() {
    return grid({0, 1, 3, Limits::infinity(), Limits::quiet_NaN()});
  }

  static std::vector<Complex> points() {
    const Real edge = std::log(Limits::max());
    std::vector<Complex> all =
        grid({0, Limits::denorm_min(), Limits::min(), Limits::epsilon(), 0.5, 1 - Limits::epsilon(), 1,
              1 + Limits::epsilon(), 1.5, 2, 7.5, 30, edge + Real(0.25), edge + 1, 1000, 1e9, Limits::max(),
              Limits::infinity(), Limits::quiet_NaN()});
    std::mt19937_64 random(3);
    const auto part = [&] {
      const int reach = std::array{1, 4, 12, 60, Limits::max_exponent}[random() % 5];
      const Real fraction = static_cast<Real>(static_cast<std::int64_t>(random())) * Real(0x1p-63);
      return std::ldexp(fraction, static_cast<int>(random() % (2 * reach)) - reach);
    };
    while (all.size() < 12000) all.push_back({part(), part()});
    return all;
  }

  /// Tells -0 from 0, and takes all NaNs for one.
  static auto exact(Real value) {
    return std::isnan(value) ? ~0ULL : std::bit_cast<unsigned long long>(double{value});
  }

  /// Annex G leaves some signs open where there is a NaN.
  static bool is_near(Complex ours, Complex hosts, bool has_nan, Real units) {
    const auto size = [](Real part) { return std::isfinite(part) ? std::abs(part) : 0; };
    const Real allowed =
        units * (Limits::epsilon() * std::max(size(hosts.real()), size(hosts.imag())) + Limits::denorm_min());
    const bool is_sign_open = has_nan || std::isnan(hosts.real()) || std::isnan(hosts.imag());
    const auto agree = [&](Real our, Real host) {
      if (std::isnan(our) || std::isnan(host)) return std::isnan(our) && std::isnan(host);
      if (is_sign_open) return std::abs(our) == std::abs(host) || std::abs(our - host) <= allowed;
      return our == host ? std::signbit(our) == std::signbit(host) : std::abs(our - host) <= allowed;
    };
    return agree(ours.real(), hosts.real()) && agree(ours.imag(), hosts.imag());
  }

  static bool has_nan(Complex z) { return std::isnan(z.real()) || std::isnan(z.imag()); }
};

using RealTypes = testing::Types<float, double>;
TYPED_TEST_SUITE(Reals, RealTypes);

TYPED_TEST(Reals, Parts) {
  using Real = TypeParam;
  using Complex = std::complex<Real>;
  const auto points = this->points();
  const auto with_second = [](auto second) {
    return [=](auto f, Complex z) mutable {
      const Real first = f(z.real(), &second);
      return std::pair(TestFixture::exact(first), TestFixture::exact(static_cast<Real>(second)));
    };
  };
  expect_same<Real(Real, int*)>(this->name("frexp"), points, with_second(0));
  expect_same<Real(Real, Real*)>(this->name("modf"), points, with_second(Real()));
  expect_same<int(Real)>(this->name("ilogb"), points, [](auto f, Complex z) { return f(z.real()); });
  expect_same<Real(Real, Real, int*)>(this->name("remquo"), points, [](auto f, Complex z) {
    int quotient = 99;
    const Real rest = f(z.real(), z.imag(), &quotient);
    return std::pair(TestFixture::exact(rest), quotient);
  });
  for (const char* stem : {"cabs", "carg"})
    expect_same<Real(Complex)>(this->name(stem), points,
                               [](auto f, Complex z) { return TestFixture::exact(f(z)); });

  const Pair<void(Real, Real*, Real*)> sincos(this->name("sincos"));
  for (const Complex z : points) {
    std::array<Real, 4> parts{};
    sincos.ours(z.real(), &parts[0], &parts[1]);
    sincos.hosts(z.real(), &parts[2], &parts[3]);
    ASSERT_TRUE(this->is_near({parts[0], parts[1]}, {parts[2], parts[3]}, false, 1)) << z;
  }
}

TYPED_TEST(Reals, ComplexFunctions) {
  using Complex = std::complex<TypeParam>;
  const auto points = this->points();
  for (const char* stem : {"cproj", "cexp", "clog", "csqrt", "csin", "ccos", "ctan", "csinh", "ccosh",
                           "ctanh", "casin", "cacos", "catan", "casinh", "cacosh", "catanh"}) {
    const Pair<Complex(Complex)> pair(this->name(stem));
    for (const Complex z : points) {
      ASSERT_TRUE(this->is_near(pair.ours(z), pair.hosts(z), this->has_nan(z), 6))
          << stem << z << " is " << pair.ours(z) << ", not " << pair.hosts(z);
    }
  }
}

TYPED_TEST(Reals, ComplexOperators) {
  using Real = TypeParam;
  using Complex = std::complex<Real>;
  std::vector<std::pair<Complex, Complex>> operands;
  for (const Complex left : this->special_points()) {
    for (const Complex right : this->special_points()) operands.emplace_back(left, right);
  }
  const auto points = this->points();
  for (std::size_t at = points.size() / 2; at + 1 < points.size(); ++at)
    operands.emplace_back(points[at], points[at + 1]);
  for (const std::string stem : {"__mul", "__div"}) {
    const Pair<Complex(Real, Real, Real, Real)> pair(stem + (this->is_float ? "sc3" : "dc3"));
    for (const auto& [z, w] : operands) {
      const Complex ours = pair.ours(z.real(), z.imag(), w.real(), w.imag());
      const Complex hosts = pair.hosts(z.real(), z.imag(), w.real(), w.imag());
      // Which parts of an infinite result are infinite is left open.
      if (std::isinf(std::abs(hosts)) && std::isinf(std::abs(ours))) continue;
      ASSERT_TRUE(this->is_near(ours, hosts, std::isinf(std::abs(w)), 4))
          << stem << z << w << " is " << ours << ", not " << hosts;
    }
  }
}

TYPED_TEST(Reals, DivisionSpansTheRange) {
  using Real = TypeParam;
  const Pair<std::complex<Real>(Real, Real, Real, Real)> pair(this->is_float ? "__divsc3" : "__divdc3");
  for (const Real edge : {std::numeric_limits<Real>::max(), std::numeric_limits<Real>::denorm_min()})
    EXPECT_EQ(pair.ours(edge, edge, edge, -edge), std::complex<Real>(0, 1));
}

TYPED_TEST(Reals, ComplexPowers) {
  using Complex = std::complex<TypeParam>;
  const Pair<Complex(Complex, Complex)> pair(this->name("cpow"));
  for (const Complex z : this->special_points()) {
    for (const Complex w : this->special_points()) {
      ASSERT_TRUE(this->is_near(pair.ours(z, w), pair.hosts(z, w), this->has_nan(z) || this->has_nan(w), 32))
          << z << w << " is " << pair.ours(z, w) << ", not " << pair.hosts(z, w);
    }
  }
}

}  // namespace
