#!/bin/bash
# Postponed calls, and what goes to and comes from the reader.
source "$(dirname "$0")/common.sh"

# manual_block LANGUAGE: the example under the heading "Reading C++".
manual=$(realpath "$(dirname "$0")/../../docs/rule-library.md")
manual_block() { sed -n '/^## Reading C++/,/^## /p' "$manual" | sed -n '/^```'"$1"'/,/^```$/p' | grep -v '^```'; }

start "the manual's example, with a header beside it"
mkdir source
save source/beside.h '#include <stddef.h>'
{ echo '#include "beside.h"' && manual_block cpp; } >source/in.cpp
manual_block prolog >source/sizes.pl
run 0 source/in.cpp -MF deps -MT out
output_has 'return  16;'
same "$(grep -c 'beside.h' deps) $(grep -c '/proc/\|stddef' deps)" '1 0'

# From here on a script stands in for the reader, in a tree of its own.
tree=$root/tree
reader=$tree/libexec/gpupp/gpupp-reader
mkdir -p "$tree/libexec/gpupp" "$tree/share/gpupp/library"
cp "$GPUPP" "$tree/gpupp"
ln -s "$(dirname "$GPUPP")/include" "$tree/include"
ln -s "$(dirname "$GPUPP")"/share/gpupp/{patterns,prolog,rules} "$tree/share/gpupp"
touch "$tree"/share/gpupp/library/{b.c,a.c,notes.txt}
GPUPP=$tree/gpupp

stand_in() {
  save "$reader" '#!/bin/bash' "$@"
  chmod +x "$reader"
}
stand_in 'printf "%s\n" "${@:1:$#-1}" >>arguments' 'cat "${!#}" >text' 'cat facts'

# program GOAL LINE...: ask(X) asks for a reading, and then runs GOAL.
program() {
  save in.cpp '#preproc_passes(2)' \
    '#def_module() ask(X) {@goal:-brackets_off, (current_pass(N, N) -> '"$1"' ; request_reading, write(early(X))).};' \
    '#def_module() pass() {@goal:-brackets_off, current_pass(N, _), write(pass_is(N)).};' "${@:2}"
}
text_has() { grep -qF -- "$1" text || fail "the reader's text lacks '$1'"; }

start "without a request, the reader does not start"
program true 'pass()'
run 0 in.cpp
[[ ! -e arguments ]] || fail "it has started"

for passes in 2 3; do
  start "of $passes passes, the last postpones the calls that asked, for one reading"
  program 'reading(type(X, Name, _, _)), write(Name)' 'ask(1);' 'pass();' 'ask(2);'
  save facts "type(1, 'int', 4, int(signed))." "type(2, 'caf\\xC3\\\\xA9\\', 8, real)."
  run 0 -nosourcelines -passes $passes in.cpp
  same "$(tr -d '[:space:]' <"$root/out")" "int;pass_is($passes);café;"
  same "$(grep -v '^#' text | tr -d '[:space:]')" "early(1);pass_is($passes);early(2);"
  text_has '#line 4 "in.cpp"'
  same "$(grep -c -- --compiler arguments)" 1
done

start "a request in a nested call postpones the outer one"
program 'reading(probe(X, Key)), write(Key)' \
  "#def_module() outer() {@goal:-brackets_off, write('[ask(1)]').};" 'outer()'
save facts 'probe(1, found).'
run 0 in.cpp
output_has 'found]'

start "there is no reading for a call that has not asked"
program true '#def_module() peek() {@goal:-current_pass(2, _), reading(_).};' 'ask(1) peek()'
run 1 in.cpp
errors_have "in.cpp:4:"
errors_have "a call of request_reading/0 in the pass before"

start "the reader's arguments, and the dependency file"
program true 'ask(1)'
mkdir 'a $b'
mv in.cpp 'a $b'
save facts "file('seen.h')."
touch 'other;.c'
CXX='my cc' run 0 'a $b/in.cpp' -isystem s -D 'A=1 $2' -iquote q -UB -std=c++20 --with 'other;.c' -MF deps -MT out
same "$(tr '\n' '|' <arguments)" "--compiler|my cc|-iquote|a \$b|-I|$root/library|-isystem|s|-DA=1 \$2|-iquote|q|-UB|\
-std=c++20|-isystem|$tree/include/gpupp|--with|other;.c|--library|$tree/share/gpupp/library/a.c|\
--library|$tree/share/gpupp/library/b.c|"
same "$(grep -c 'seen.h\|other;.c' deps)" 2
rm arguments
run 0 'a $b/in.cpp' --compiler mpicxx
same "$(sed -n 2p arguments)" mpicxx
run 1 'a $b/in.cpp' --with absent.c
errors_have "cannot read 'absent.c', which --with names"

start "the reader sees blocks as the device does"
program true '#pragma plan common begin' '#ifdef __GPU__' '__constant int device;' '#else' 'int host;' '#endif' \
  '#pragma plan common end' '#pragma plan gpu begin' '#ifdef __GPU__' '__global int* only;' '#endif' '#pragma plan gpu end' \
  '#ifndef __GPU__' 'int outside;' '#endif' 'ask(1)'
touch facts
run 0 in.cpp
compiler_sees 'inthost;intoutside;'
same "$("$CXX" -E -P -x c++ text | tr -d '[:space:]')" 'intdevice;int*only;intoutside;early(1)'

start "a rule's macros pass through"
program "write('#pragma push_macro(\"M\")'), nl, write('#undef M'), nl, write('#define M 2'), nl, write('M'), nl, \
write('#pragma pop_macro(\"M\")')" '#define M 1' 'ask(1)' 'M'
touch facts
run 0 in.cpp
compiler_sees 21

start "lines outside the output"
program "write_outside(start, first), write_outside(end, last), write_outside(start, X)" \
  '#pragma plan common begin' '__global int* p;' '#pragma plan common end' "ask('a')" "ask('b')" 'end \'
printf '\xEF\xBB\xBF%s' "$(<in.cpp)" >in.cpp
touch facts
run 0 in.cpp
same "$(head -c 3 "$root/out")" $'\xEF\xBB\xBF'
same "$(tail -c +4 "$root/out" | sed -n 1,2p)" $'#line 7 "in.cpp"\nfirst'
same "$(grep -x 'b\|#define __global' "$root/out")" $'b\n#define __global'
compiler_sees 'firstabint*p;endlast' -w

start "errors are collected from all calls, each once, at the places that the reader names"
program 'forall(reading(error(at(F, L, C), M, _)), (source_location(F, L, C, At), source_line(At, Line),
  report_error(At, M, [note(0, Line)]))), report_error(0, X, [])' "ask('one')" '#line 70 "made.y"' "ask('two')"
save lib.h 'first' 'int second;'
save facts "error(at('lib.h', 2, 5), header, [])." "error(at('gone.h', 9, 7), gone, [])." \
  "error(at('made.y', 70, 2), renumbered, [])."
run 1 in.cpp
errors_are <<'END'
lib.h:2:5: error: header
int second;
    ^
lib.h:2:5: note: int second;
gone.h:9:7: error: gone
gone.h:9:7: note: 
made.y:70:2: error: renumbered
ask('two')
 ^
made.y:70:2: note: ask('two')
gpupp: error: one
gpupp: error: two
END

start "a file that the reader does not name stays unread"
program "source_location('$PWD/private', 1, 1, At), source_line(At, Line), write(line(Line))" 'ask(1)'
save private 'words'
touch facts
run 0 in.cpp
output_has 'line()'

start "the limits grow with the facts"
program 'numlist(1, 2000000, List), length(List, Length), write(Length)' 'ask(1)'
touch facts
run 1 --rule-memory=64 in.cpp
errors_have "runs out of memory (the limit is 64 MiB)"
yes "% $(printf '%01000d' 0)" | head -c $((32 << 20)) >facts
run 0 --rule-memory=64 in.cpp
output_has 2000000

start "a test can stand in for the reader"
save test.plt ':- use_module(library(gpupp)).' ':- begin_tests(reading).' \
  'test(errors, Errors == [error(0, "b", [])]) :-' \
  '    set_reading([probe(a, none), probe(b, key)]), request_reading, reading(probe(b, _)),' \
  '    report_error(0, b, []), report_error(0, b, []), take_errors(Errors).' ':- end_tests(reading).'
run 0 --test-rules test.plt

start "the reader's time is not the rules'"
program 'write(done)' 'ask(1)'
stand_in 'sleep 2.5'
run 0 --rule-time=0.5 in.cpp

start "the reader ends with gpupp"
program true 'ask(1)'
mkfifo alive
stand_in 'exec sleep 1000 >alive'
TMPDIR=$PWD "$GPUPP" in.cpp &
exec 3<alive
kill -KILL $!
wait $! 2>/dev/null
timeout 60 cat <&3 || fail "it lives on"

start "a reader that fails, crashes or is missing"
program true 'ask(1)'
stand_in 'echo "no such standard" >&2; exit 1'
run 1 in.cpp
errors_have "in.cpp:4:1: error: the reader of C++ fails"
errors_have "note: no such standard"
stand_in 'ulimit -c 0; kill -SEGV $$'
run 1 in.cpp
errors_have "error: the reader of C++ is ended by a signal: Segmentation fault"
rm "$reader"
run 1 in.cpp
errors_have "error: cannot run the reader of C++, '$reader'"

finish
