#!/bin/bash
# Time, memory and size limits, interrupts, and runs side by side.
. "$(dirname "$0")/common.sh"

stubborn='repeat, catch((repeat, fail), _, true), fail'
recursing=$'@deep:-deep, true, deep.\n@goal:-deep.'
hoarding='repeat, catch((length(L, 10000), assertz(hoard(L))), _, true), fail'

options=(--rule-time=0.2)
write_goal "tell(f), $stubborn"
says 'a loop that catches everything' 1 "^in.cpp:2:.*error: module 'm' runs longer than the limit of 0.2 s" \
  '^in.cpp:4:1: note' --rule-time
write_goal 'system:sleep(1000)'
says 'a sleep' 1 "module 'm' runs longer"
printf ':- module(rules, []).\n:- repeat, fail.\n' > rules.pl
write_goal true rules.pl
says 'a directive that loops' 1 "rule file 'rules.pl' runs longer"

options=(--rule-memory=32 --rule-time=100)
write_module "$recursing"
says 'endless recursion' 1 "module 'm' runs out of memory (the limit is 32 MiB)" --rule-memory
write_goal "$hoarding"
says 'endless facts' 1 "module 'm' runs out of memory"
write_goal 'system:set_prolog_flag(stack_limit, 4000000000), length(_, 50000000)'
says 'a rule that raises its own limit' 1 "module 'm' runs out of memory"

options=(--rule-time=100)
block=$(head -c 100000 /dev/zero | tr '\0' x)
write_module '@goal:-repeat, write(A), fail.' "'$block'"
says 'endless output' 1 "module 'm' writes more than the limit of 256 MiB"
write_module '@goal:-repeat, open(f, write, S), write(S, A), close(S), fail.' "'$block'"
says 'endless files' 1 "module 'm' takes what rules write to files past the limit"

# A sanitizer cannot start in so small an address space.
if [[ ${CXXFLAGS-} != *-fsanitize* ]]; then
  for body in "$recursing" "@goal:-$hoarding."; do
    write_module "$body"
    (ulimit -v 150000 && says 'under ulimit -v' 1 "module 'm' runs out of memory" && finish) || failures=1
  done
fi

set -m # Or else a background job would ignore SIGINT.
write_goal "system:on_signal(int, _, true), system:make_directory(d), tell('d/ready'), told, $stubborn"
for signal in INT TERM HUP; do
  "$GPUPP" --rule-time=100 in.cpp -o result.cpp > out 2> err &
  while ! compgen -G "$TMPDIR/*/d/ready" > /dev/null && kill -0 $!; do sleep 0.02; done
  kill -$signal $!
  wait $! 2> /dev/null
  [ $? = $((128 + $(kill -l $signal))) ] || fail "SIG$signal: the exit status"
  [ -z "$(ls -A "$TMPDIR")" ] && ! compgen -G 'result*' || fail "SIG$signal: something is left behind"
done
set +m

write_module '@goal:-tell(f), write(A), told, system:sleep(0.1), open(f, read, S), get_char(S, C), write(got(C)).' N
for n in 1 2 3 4; do "$GPUPP" -DN=$n in.cpp > out$n & done
wait
for n in 1 2 3 4; do grep -qF "got($n)" out$n || fail 'parallel runs meet'; done

write_goal true
TMPDIR=$root/missing "$GPUPP" in.cpp > out 2> err
[ $? = 1 ] && grep -q 'error: .*cannot make a scratch folder' err || fail 'no place for the scratch folder'

finish
