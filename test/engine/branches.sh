# The compiler takes the branches that gpupp translated for, or it stops and names the macro.
source "$(dirname "$0")/common.sh"

# translate LINE... [-- OPTION...]
translate() {
  local lines=()
  while (($#)) && [[ $1 != -- ]]; do lines+=("$1"); shift; done
  save in.cpp '#include "say.h"' "${lines[@]}"
  run 0 "${@:2}" in.cpp
}

for construct in '~a~' "say('a')"; do
  start "$construct in an inactive branch"
  translate '#ifdef FAST' "$construct" '#else' b '#endif'
  compiler_sees b
  compiler_asks_for FAST -DFAST
  run 0 -DFAST in.cpp
  compiler_sees a -DFAST
  compiler_asks_for FAST
done

start "a chosen branch without #else"
translate '#ifndef SLOW' '~a~' '#endif'
compiler_sees a
compiler_asks_for SLOW -DSLOW

start "only the branch that hides something is refused"
translate '#if defined(A)' '~a~' '#elif defined(B)' b '#else' c '#endif'
compiler_sees b -DB
compiler_asks_for A -DA

start "nested in an inactive branch"
translate '#ifdef OUTER' o '#ifdef INNER' '~a~' '#endif' '#endif'
compiler_sees o -DOUTER
compiler_asks_for OUTER -DOUTER -DINNER
compiler_asks_for INNER -DOUTER -DINNER

start "a macro of the compiler"
translate '#ifdef _OPENMP' '~a~' '#endif'
compiler_asks_for _OPENMP -fopenmp
run 0 -D_OPENMP in.cpp
compiler_sees a -fopenmp

start "a condition that gpupp cannot evaluate has all its branches translated"
translate '#if __cplusplus > 201703L' '~a~' '#else' '~b~' '#endif'
compiler_sees a -std=c++20
compiler_sees b -std=c++17

start "conditions are evaluated as the compiler does"
translate '#define A B' '#define B (1 << 4)' '#define F(x) x' \
  "#if A / 3 == 5 && -7 % 2 == -1 && 0x10 == 020 && 1'000 > 0b11 && !defined NONE && (0 ? 1 / 0 : -1 < 0)" \
  '~a~' '#else' '~b~' '#endif' '#if defined(NONE) && NONE > 1' '~c~' '#endif'
output_has '~b~'
output_has '~c~'
compiler_sees a

start "conditionals around plain text are the compiler's"
translate '#ifdef A' a '#else' b '#endif' '~c~'
compiler_sees ac -DA
compiler_sees bc

start "#if 0, __GPU__ and __REENT__ need no check"
translate '#if 0' '~a~' '#endif' '#ifndef __GPU__' '~b~' '#endif'
output_lacks '#error'
translate '#ifdef __REENT__' '~a~' '#else' b '#endif'
compiler_sees a

start "an include guard needs no check"
save a.h '#ifndef A_H' '#define A_H' '~a~' '#endif'
translate '#include "a.h"' '#include "a.h"'
output_lacks '#error'
compiler_sees a

start "a definition that a conditional chose"
translate '#ifdef LOUD' '#def_module() m() { A };' '#else' '#def_module() m() { a };' '#endif' 'm()'
compiler_sees '{a}'
compiler_asks_for LOUD -DLOUD

start "an inactive include of a header that holds a construct"
save outer.h '#include "inner.h"'
save inner.h '~a~'
save plain.h p
translate '#ifdef A' '#include "outer.h"' '#endif' '#ifdef B' '#include "outer.h"' '#endif' \
  '#ifdef C' '#include "plain.h"' '#endif'
compiler_sees p -I. -DC
compiler_asks_for A -I. -DA
compiler_asks_for B -I. -DB

start "a header that is inlined only where the compiler may skip it"
save a.h '#pragma once' '~a~'
translate '#if LEVEL > 1' '#include "a.h"' '#endif' '#include "a.h"'
compiler_sees a -DLEVEL=2
compiler_asks_for LEVEL

start "a macro that a conditional gave its value"
translate '#ifdef BIG' '#define N 8' '#else' '#define N 2' '#endif' '#define TWICE (2 * N)' 'say(TWICE)'
compiler_sees 4
compiler_asks_for BIG -DBIG
translate '#if WIDTH > 1' '#define T wide' '#else' '#define T narrow' '#endif' '~T~'
compiler_sees narrow
compiler_asks_for WIDTH -DWIDTH=2

start "a macro with a default, in a header"
save size.h '#ifndef N' '#define N 8' '#endif'
translate '#include "size.h"' 'say(N)'
compiler_sees 8
compiler_asks_for N -DN=4
run 0 -DN=4 in.cpp
compiler_sees 4 -DN=4
compiler_asks_for N

start "a fallback for a standard macro is left to the compiler"
translate '#ifndef M_PI' '#define M_PI 3.14' '#endif' '#define TAU (2 * M_PI)' '~M_PI+TAU~'
compiler_sees '3.14+(2*3.14)'
compiler_sees 'pi+(2*pi)' -DM_PI=pi
translate '#ifndef M_PI' '#define M_PI 3.5' '#endif' 'say(2 * M_PI)'
compiler_sees 7
compiler_asks_for M_PI -DM_PI=pi

start "a macro whose value goes into the device's copy of a block"
save in.cpp '#pragma plan typized' '#ifdef BIG' '#define K 100' '#else' '#define K 1' '#endif' '#define L -K' \
  '#pragma plan common begin' 'int f() { return L; }' '#pragma plan common end;' \
  '#ifdef __REENT_GPU__' 'reenterable F() { plan_group_vectorize(0); }' '#endif'
run 0 -DT=float in.cpp
compile -DT=float || fail "the compiler refuses the branch that gpupp took"
! compile -DBIG || fail "the compiler accepts -DBIG"
errors_have 'another value of K'

start "everyday macros above gpupp's header"
save in.cpp '#define T 10' '#define size 3' '#define min(a, b) a' '#include "gpu_parallelize.h"' \
  'static_assert(min(T, 0) + size == 13);'
run 0 in.cpp
compile || fail "the macros reach the header, or are lost"

start "a macro whose value depends on where the compiler first reads a header"
save size.h '#pragma once' '#undef N' '#define N 2'
translate '#if EARLY > 0' '#include "size.h"' '#endif' '#undef N' '#define N 3' '#include "size.h"' 'say(N)'
compiler_sees 3 -I. -DEARLY=1
compiler_asks_for EARLY -I.

start "a const that a conditional chose"
translate '#ifdef BIG' 'const int n = 8;' '#else' 'const int n = 2;' '#endif' 'say(n)'
compiler_sees 'constintn=2;2'
compiler_asks_for BIG -DBIG

start "a conditional inside a target"
translate '~a' '#ifdef MORE' b '#endif' 'c~'
compiler_sees ac
compiler_asks_for MORE -DMORE

start "a target that holds the end of a conditional"
translate '#def_module() joined() { j };' '#def_pattern Join => joined() {' @begin 'left.*right' @end '};' \
  '#add_scan(Join)' '#ifndef OFF' left '#endif' right
compiler_sees '{j}'
compiler_asks_for OFF -DOFF

start "rules that take the raw text answer for its conditionals"
translate '#def_module() raw(S) {@goal:-brackets_off, write(r), write_source(S).};' \
  '#def_pattern Raw => raw(//T/@Source) {' @begin '\<(.*)->{T}\>' @end '};' '#add_scan(Raw)' \
  '<a' '#ifdef MORE' b '#endif' 'c>'
compiler_sees rac
compiler_sees rabc -DMORE

start "a rule that writes back the end of a conditional"
translate '#def_module() raw(S) {@goal:-brackets_off, write_source(S), nl, write(r).};' \
  '#def_pattern Raw => raw(//T/@Source) {' @begin '\<(.*)->{T}\>' @end '};' '#add_scan(Raw)' \
  '#ifndef OFF' '<a' '#endif' 'b>'
compiler_sees abr
compiler_asks_for OFF -DOFF

start "the library of the gpu loop in an inactive branch"
save in.cpp '#ifdef __cplusplus' '#include "gpu_parallelize.h"' '#endif' \
  'void f(int* a) { vectorized(NULL, 8) gpu<int i, _global int a[8]> for (int i = 0; i < 8; i++) { a[i] = i; } }'
run 1 in.cpp
errors_have 'in.cpp:2:1: note: gpupp takes this #include for inactive'
run 0 -D__cplusplus in.cpp

finish
