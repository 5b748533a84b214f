// The operations of the facts, for the programs that facts_to_cpp.pl writes.
#include <bit>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <tuple>

using i1 = bool;
using i8 = unsigned char;
using i16 = unsigned short;
using i32 = unsigned;
using i64 = unsigned long;
using f32 = float;
using f64 = double;
using ptr = i8*;

inline long sign(i1 a) { return -long(a); }
inline long sign(auto a) { return std::make_signed_t<decltype(a)>(a); }
template <class T>
T load(const void* from) {
  T a;
  std::memcpy(&a, from, sizeof a);
  return a;
}
inline void store(auto a, ptr to) { std::memcpy(to, &a, sizeof a); }

#define BINARY(name, value) \
  auto op_##name(auto a, auto b) { return value; }
BINARY(add, i64(a) + b);
BINARY(sub, i64(a) - b);
BINARY(mul, i64(a) * b);
BINARY(udiv, a / b);
BINARY(urem, a % b);
BINARY(sdiv, sign(a) / sign(b));
BINARY(srem, sign(a) % sign(b));
BINARY(shl, i64(a) << b);
BINARY(lshr, a >> b);
BINARY(ashr, sign(a) >> b);
BINARY(and, a& b);
BINARY(or, a | b);
BINARY(xor, a ^ b);
BINARY(fadd, a + b);
BINARY(fsub, a - b);
BINARY(fmul, a* b);
BINARY(fdiv, a / b);
BINARY(eq, a == b);
BINARY(ne, a != b);
BINARY(ult, a < b);
BINARY(ule, a <= b);
BINARY(ugt, a > b);
BINARY(uge, a >= b);
BINARY(slt, sign(a) < sign(b));
BINARY(sle, sign(a) <= sign(b));
BINARY(sgt, sign(a) > sign(b));
BINARY(sge, sign(a) >= sign(b));
BINARY(foeq, a == b);
BINARY(folt, a < b);
BINARY(fole, a <= b);
BINARY(fogt, a > b);
BINARY(foge, a >= b);
BINARY(fune, a != b);
BINARY(funo, a != a || b != b);
BINARY(fuge, !(a < b));
BINARY(fone, (a < b) || (a > b));
#define CAST(name, value) \
  template <class T>      \
  T name(auto a) {        \
    return T(value);      \
  }
CAST(trunc, (std::is_same_v<T, i1> ? a & 1 : a));
CAST(zext, a);
CAST(sext, sign(a));
CAST(fptrunc, a);
CAST(fpext, a);
CAST(fptosi, long(a));
CAST(fptoui, a);
CAST(sitofp, sign(a));
CAST(uitofp, a);
CAST(ptrtoint, a);
CAST(inttoptr, a);
CAST(bitcast, load<T>(&a));

namespace library {
using std::fabs, std::log, std::sqrt, std::nextafter, ::nextafterf;
inline void memmove(ptr to, ptr from, i64 bytes, i64 /*alignment*/) { std::memmove(to, from, bytes); }
inline void memset(ptr to, i8 byte, i64 bytes, i64 /*alignment*/) { std::memset(to, byte, bytes); }
constexpr auto memcpy = memmove;
auto fmuladd(auto a, auto b, auto c) { return a * b + c; }
auto ctlz(auto a) { return std::countl_zero(a); }
auto abs(auto a) { return std::labs(sign(a)); }
inline f64 frexp(f64 a, ptr exponent) { return std::frexp(a, reinterpret_cast<int*>(exponent)); }
}  // namespace library
