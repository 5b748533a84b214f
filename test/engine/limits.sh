# Past a limit there is a quick error, within modest memory; below it there is none.
source "$(dirname "$0")/common.sh"

# A sanitizer reserves more address space than this.
[[ ${CXXFLAGS-} == *-fsanitize* ]] || ulimit -v 3000000

repeat() { yes "$2" | head -n "$1"; }

start "file size"
run 1 /dev/zero
errors_are <<<"gpupp: error: cannot read '/dev/zero': it is larger than the limit of 64 MiB"

start "nested conditionals"
{ repeat 256 '#if 1'; repeat 256 '#endif'; } >in.cpp
run 0 in.cpp
repeat 100000 '#if 1' >in.cpp
run 1 in.cpp
errors_have 'in.cpp:257:1: error: conditionals are nested deeper than the limit of 256'

start "nested brackets"
brackets=$(repeat 100000 '(' | tr -d '\n')
save in.cpp "#if $brackets" '#endif'
run 0 in.cpp
save in.cpp '#include "say.h"' "say(${brackets}1${brackets//(/)})"
run 1 in.cpp
errors_have 'the expression is nested deeper than the limit of 256'

start "include depth"
for level in {0..200}; do echo "#include \"$((level + 1)).h\"" >"$level.h"; done
: >201.h
run 0 1.h
run 1 0.h
errors_have '200.h:1:10: error: includes are nested deeper than the limit of 200'

start "macros that double"
{ echo '#define M0 x'; for level in {1..60}; do echo "#define M$level M$((level - 1)) M$((level - 1))"; done; } >in.cpp
run 0 in.cpp
echo M60 >>in.cpp
run 1 in.cpp
errors_have "in.cpp:62:1: error: macro 'M60' expands past the limit of 1 MiB"

start "consts that double, and one that names itself"
{ echo '#include "say.h"'; echo 'const int c0 = 1, loop = loop;'
  for level in {1..50}; do echo "const long c$level = c$((level - 1)) + c$((level - 1));"; done
  echo 'say(ARGUMENT)'; } >in.cpp
run 0 -DARGUMENT=c50 in.cpp
output_has 1125899906842624
run 1 -DARGUMENT=loop in.cpp
errors_have "const 'loop' is defined by itself"

start "expansion depth"
save in.cpp '#def_module() down(N) {' "@goal:-brackets_off, N > 1, write('down('), write(N), write(' - 1)')." '};' 'down(DEPTH)'
run 0 -DDEPTH=1000 in.cpp
run 1 -DDEPTH=1001 in.cpp
errors_have "in.cpp:4:1: error: module 'down' is expanded deeper than the limit of 1000 calls"

start "calls that double"
save in.cpp '#def_module() two(N) {' "@goal:-brackets_off, N > 0, M is N - 1, format('two(~d) two(~d)', [M, M])." '};' 'two(60)'
run 1 in.cpp
errors_have "in.cpp:4:1: error: module 'two' takes this expansion past the limit of 100000 calls"

start "starting over for ever"
save in.cpp '#preproc_passes(1, "next")' '#def_module() m() {' \
  "@goal:-open(next, write, S), write(S, '#preproc_passes(1, \"next\")'), close(S)." '};' 'm()'
run 1 in.cpp
errors_have 'next:1:1: error: translation starts over more often than the limit of 100'

finish
