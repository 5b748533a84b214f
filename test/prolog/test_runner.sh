#!/bin/bash
# gpupp --test-rules fails for anything that is amiss.
. "$(dirname "$0")/common.sh"

ends_with() { # STATUS TEXT
  printf ':- begin_tests(a).\n%s\n:- end_tests(a).\n' "$2" | tee in.cpp > a.plt
  "$GPUPP" --test-rules a.plt > out 2> err
  [ $? = "$1" ] || fail "$2: the exit status is not $1"
}
ends_with 0 'test(a) :- true.'
ends_with 1 'test(a) :- fail.'
ends_with 1 'test(a) :- member(_, [1, 2]).'
ends_with 1 'test(a) :- true. test(b) :- a b.'
ends_with 1 ''

finish
