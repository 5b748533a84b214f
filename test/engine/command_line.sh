# Options, exit statuses and dependency files.
source "$(dirname "$0")/common.sh"

start "wrong usage"
save in.cpp 'int a;'
while read -ra arguments; do
  title="wrong usage: ${arguments[*]}"
  run 2 "${arguments[@]}"
  errors_have 'gpupp: error: '
done <<'END'

--nonsense in.cpp
in.cpp -o
in.cpp a.cpp b.cpp
in.cpp a.cpp -o b.cpp
in.cpp in.cpp
in.cpp -o ./in.cpp
-passes 0 in.cpp
-passes 101 in.cpp
-passes two in.cpp
-D 1x in.cpp
-U A=1 in.cpp
--stop-after=scan in.cpp
-extensionsonly -check in.cpp
--rule-time=-1 in.cpp
--cflags in.cpp
--cflags --devices
--test-rules
-MF out.cpp -o out.cpp in.cpp
END
same "$(ls -A) $(<in.cpp)" 'in.cpp int a;'

start "an input that cannot be read"
run 1 none.cpp
errors_are <<<"gpupp: error: cannot read 'none.cpp': No such file or directory"
run 1 .
errors_are <<<"gpupp: error: cannot read '.': Is a directory"

start "information"
run 0 --help
output_has 'Usage: gpupp [options] INPUT [OUTPUT]'
run 0 --version
grep -qx 'gpupp [0-9.]*' "$root/out" || fail "no version"
same "$("$GPUPP" --libs --cflags)" "$("$GPUPP" --cflags) $("$GPUPP" --libs)"
OCL_ICD_VENDORS=$root/elsewhere GPUPP_DEVICE=auto run 0 --devices
output_is $'There is no OpenCL device.\nA gpu loop runs on: host threads'

start "-D and -U take effect in order"
save in.cpp '#include "say.h"' '~A B C D E~'
run 0 -nosourcelines -DA -D B=two -DC=3 -U C -UD -DD=x=y in.cpp
output_is '1 two C x=y E'

start "-passes overrides the directive"
save in.cpp '#preproc_passes(2)' \
  '#def_module() m() {@goal:-brackets_off, assertz(run(x)), findall(X, run(X), L), length(L, N), write(N).};' 'm()'
run 0 -nosourcelines in.cpp
output_is 2
run 0 -nosourcelines -passes 5 in.cpp
output_is 5

start "standard input"
run 0 - <<<'int a;'
output_is $'#line 1 "<stdin>"\nint a;'

start "randomid() differs from pass to pass, and not from run to run"
save in.cpp '#def_module() m(Id) {@goal:-brackets_off, assertz(id(Id)), findall(I, id(I), L), write(L).};' \
  '#def_pattern P => m(randomid()) {' @begin '\~' @end '};' '#scan(P)' '~'
run 0 -nosourcelines -passes 2 in.cpp
first=$(tr -d " " <"$root/out")
[[ $first =~ ^\[([a-z]{8}),([a-z]{8})\]$ && ${BASH_REMATCH[1]} != "${BASH_REMATCH[2]}" ]] || fail "no two ids"
run 0 -nosourcelines -passes 2 in.cpp
output_is "$first"

start "a file that calls no module does not start Prolog"
mkdir -p tree/share/gpupp
cp "$GPUPP" tree/
save in.cpp '#include "say.h"' 'int a;'
GPUPP=tree/gpupp run 0 in.cpp
save in.cpp '#include "say.h"' '~a~'
GPUPP=tree/gpupp run 1 in.cpp

start "dependency files"
save 'a b/#$.h' '#include "inner.h"'
save 'a b/inner.h' '~i~'
save plain.h ''
save rules.pl ':- module(rules, []).'
save in.cpp '#include "say.h"' '#include "a b/#$.h"' '#include "plain.h"' '#include "plain.h"' '#use_rules("rules.pl")'
run 0 -MD -o 'out put.cpp' in.cpp
for line in 'out\ put.cpp: \' '  in.cpp \' '  a\ b/\#$$.h \' '  a\ b/inner.h \' '  plain.h \'; do
  same "$(grep -cxF -- "$line" 'out put.d')" 1
done
grep -q 'rules.pl' 'out put.d' || fail "the rule file is not listed"
if command -v make >/dev/null; then
  printf 'include out\\ put.d\nout\\ put.cpp:\n\t@:\n' >Makefile
  for file in in.cpp 'a b/#$.h' 'a b/inner.h' plain.h rules.pl; do
    make -q || fail "make wants to rebuild before $file changes"
    touch -d tomorrow "$file"
    make -q 2>/dev/null
    same "$?" 1
    touch -d yesterday "$file"
  done
fi
run 0 -MD -MF rule -MT '$(OUT)' -MQ 'x y' -MP in.cpp
same "$(head -1 rule)" '$(OUT) x\ y: \'
grep -qx 'plain.h:' rule || fail "no empty rule"
same "$(sed -n 2p rule)" '  in.cpp \'
"$GPUPP" -MD in.cpp >redirected.cpp
same "$(head -1 redirected.d)" 'redirected.cpp: \'

finish
