# The whole text of each message about the input.
source "$(dirname "$0")/common.sh"

# refuses LINE... <<MESSAGES
refuses() {
  start "$*"
  save in.cpp "$@"
  run 1 in.cpp
  errors_are
}

refuses '#endif' '#scan()' <<'END'
in.cpp:1:1: error: #endif without #if
#endif
^
END
refuses '#scan()' $'\t#ifdef A' <<'END'
in.cpp:2:2: error: this conditional has no #endif
	#ifdef A
	^
END
refuses '#if 1' '#else' '#elif 2' '#endif' '#scan()' <<'END'
in.cpp:3:1: error: #elif after #else
#elif 2
^
in.cpp:1:1: note: the conditional begins here
#if 1
^
END
refuses '#def_module() m() {' '@goal:-write((1).' '};' <<'END'
in.cpp:1:1: error: this definition does not end
#def_module() m() {
^
in.cpp:2:13: note: this bracket is closed by another kind
@goal:-write((1).
            ^
END
refuses '#def_module() m() {' "it's" '};' <<'END'
in.cpp:1:1: error: this definition does not end
#def_module() m() {
^
in.cpp:2:3: note: this quote is not closed on its line
it's
  ^
END
refuses '#def_module() m() { }' 'int a;' <<'END'
in.cpp:1:21: error: expected ';' after the definition's body
#def_module() m() { }
                    ^
END
refuses '#def_module m() { };' <<'END'
in.cpp:1:13: error: expected '(' after #def_module
#def_module m() { };
            ^
in.cpp:1:13: note: a module without a prefix starts with '#def_module()'
END
refuses '#def_module() m(A B) { };' <<'END'
in.cpp:1:19: error: expected ',' or ')'
#def_module() m(A B) { };
                  ^
END
refuses '#def_module() m() { };' '#def_module() m(A) { };' <<'END'
in.cpp:2:1: error: redefinition of module 'm'
#def_module() m(A) { };
^
in.cpp:1:1: note: the first definition is here
#def_module() m() { };
^
END
refuses '#def_module() m(A) { };' '/* é */ m(1, 2)' <<'END'
in.cpp:2:10: error: module 'm' takes 1 argument, not 2
/* é */ m(1, 2)
        ^
in.cpp:1:1: note: it is defined here
#def_module() m(A) { };
^
END
refuses '#def_module() m(A) { };' 'm((1)' <<'END'
in.cpp:2:1: error: the call of module 'm' has no closing ')'
m((1)
^
END
refuses '#def_module() m(A) { };' 'm(' '  1 + width)' <<'END'
in.cpp:3:3: error: cannot evaluate this argument as a number: 'width' is neither a macro nor a const above the call
  1 + width)
  ^
in.cpp:3:3: note: to pass text, put it in apostrophes
END
refuses '#def_module() m(A) { };' 'const int zero = 0;' 'm(1 / zero)' <<'END'
in.cpp:3:3: error: cannot evaluate this argument as a number: it divides by zero or overflows
m(1 / zero)
  ^
END
refuses '#def_module() m(A) { };' '#def_module() outer() { m(1 +) };' 'outer()' <<'END'
in.cpp:3:1: error: cannot evaluate this argument as a number: expected a number, found nothing
outer()
^
in.cpp:2:1: note: in text that module 'outer' wrote
#def_module() outer() { m(1 +) };
^
END
refuses '#def_pattern P => later() {' @begin '\~' @end '};' '#scan(P)' '~' '#def_module() later() { };' <<'END'
in.cpp:7:1: error: pattern 'P' matches here, but its module 'later' is not defined above
~
^
in.cpp:1:1: note: the pattern is defined here
#def_pattern P => later() {
^
END
refuses '#add_scan(A B)' <<'END'
in.cpp:1:13: error: expected ',' or ')' in #add_scan
#add_scan(A B)
            ^
END
refuses '#preproc_passes(101)' <<'END'
in.cpp:1:17: error: the number of passes must be from 1 to 100
#preproc_passes(101)
                ^
END
refuses '#preproc_passes(1, "next.cpp")' <<'END'
in.cpp:1:1: error: no module wrote the file 'next.cpp' to start over with
#preproc_passes(1, "next.cpp")
^
END
refuses '#use_rules("none.pl")' <<'END'
in.cpp:1:12: error: cannot find the rule file 'none.pl'
#use_rules("none.pl")
           ^
in.cpp:1:12: note: it is looked for beside this file, and then in the -I folders
END
refuses '#pragma plan common begin' '#pragma plan gpu begin' <<'END'
in.cpp:2:1: error: '#pragma plan' blocks cannot be nested
#pragma plan gpu begin
^
in.cpp:1:1: note: the open block begins here
#pragma plan common begin
^
END
refuses '#def_module() m() { };' 'm()' '#line 7 "other.y"' '#pragma plan gpu end' <<'END'
other.y:7:1: error: there is no '#pragma plan gpu begin' for this end
#pragma plan gpu end
^
END

start "a header without a guard that includes itself"
save a.h '#include "a.h"' '~a~'
save in.cpp '#include "say.h"' '#include "a.h"'
run 1 in.cpp
errors_are <<'END'
a.h:1:1: error: 'a.h' includes itself
#include "a.h"
^
a.h:1:1: note: give it an include guard or '#pragma once'
END

start "the trace"
save in.cpp '#include "say.h"' 'x ~a b~'
run 0 --trace in.cpp
errors_are <<'END'
in.cpp:2:3: trace: pass 1: Say matches '~a b~' as gid 1
    TEXT = 'a b'
in.cpp:2:3: trace: pass 1: say('a b') writes
    a b
END

finish
