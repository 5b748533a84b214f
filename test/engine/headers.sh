# Which headers are inlined, how often, and that the others still resolve from another folder.
source "$(dirname "$0")/common.sh"

start "a header that holds nothing stays an include, and its macros count"
save plain.h '#pragma once' '#define N 3' p
save in.cpp '#include "say.h"' '#include "plain.h" // why' '#include "missing.h"' '#include "plain.h"' 'say(N)'
run 0 -nosourcelines in.cpp
output_is "$(printf '%s\n' '#include "plain.h" // why' '#include "missing.h"' '#include "plain.h"' 3)"

start "a header is inlined if what it includes holds something"
save outer.h o '#include "inner.h"'
save inner.h '~i~'
save in.cpp '#include "say.h"' '#include "outer.h"'
run 0 in.cpp
compiler_sees oi

start "a header is known by its real path"
save lib/a.h '#pragma once' '~a~'
ln -s lib link
save in.cpp '#include "say.h"' '#include "lib/a.h"' '#include "link/a.h"' '#include "lib/../lib/a.h"' '#include "a.h"' \
  '#include <a.h>'
run 0 -I lib in.cpp
compiler_sees a

start "two headers of one name are two headers"
save x/a.h '~x~'
save y/a.h '~y~'
save x/b.h '#include "a.h"'
save y/b.h '#include "a.h"'
save in.cpp '#include "say.h"' '#include "x/b.h"' '#include "y/b.h"'
run 0 in.cpp
compiler_sees xy

start "headers that include each other"
save a.h '#ifndef A_H' '#define A_H' '#include "b.h"' '~a~' '#endif'
save b.h '#pragma once' '#include "a.h"' b
save in.cpp '#include "say.h"' '#include "a.h"' '#include "b.h"'
run 0 in.cpp
compiler_sees ba

start "a header without a guard is repeated only where it can mean something else"
save item.h '~NAME~'
save in.cpp '#include "say.h"' '#define NAME a' '#include "item.h"' '#include "item.h"' \
  '#undef NAME' '#define NAME b' '#include "item.h"' '{' '#include "item.h"' '#include "item.h"' '}'
run 0 in.cpp
compiler_sees 'ab{bb}'

start "the search goes beside the includer, then through -I in order"
for folder in src first second; do save $folder/a.h "~$folder~"; done
for folder in first second; do save $folder/b.h "~$folder~"; done
save src/in.cpp '#include "say.h"' '#include "a.h"' '#include "b.h"'
run 0 -Ifirst -I second src/in.cpp
compiler_sees srcfirst
run 0 -isystem first -I second src/in.cpp
compiler_sees srcsecond

start "the relative includes of an inlined header still resolve"
save src/sub/a.h '#include "near.h"' '#include "../../outside/far.h"' '#ifdef MORE' '#include "more.h"' '#endif' \
  '#if __has_include("more.h")' has '#endif' '#define NAMED "named.h"' '#include NAMED' '~a~'
for name in near more named; do save src/sub/$name.h $name; done
save src/near.h wrong
save outside/far.h far
save src/in.cpp '#include "say.h"' '#include "sub/a.h"'
run 0 src/in.cpp
output_has '#include "sub/near.h"'
compiler_sees nearfarhasnameda -Isrc
compiler_sees nearfarmorehasnameda -Isrc -DMORE

start "a header beside the input is not shadowed by one in -I"
save src/a.h right
save other/a.h wrong
save src/in.cpp '#include "a.h"'
run 0 -I other src/in.cpp
compiler_sees right -Iother -Isrc

start "a header named by a macro"
save a.h '~a~'
save in.cpp '#include "say.h"' '#define HEADER "a.h"' '#include HEADER'
run 0 in.cpp
compiler_sees a

start "an include in angle brackets is not read"
save a.h '~a~'
save in.cpp '#include "say.h"' '#include <a.h>'
run 0 -I. in.cpp
output_has '#include <a.h>'

start "a header without a last line end"
printf '~a~ // no line end' >a.h
printf '~b~\n#define B \\' >b.h
save in.cpp '#include "say.h"' '#include "a.h"' '#include "b.h"' c
run 0 in.cpp
compiler_sees abc

start "plan syntax, and an include inside a plan block, need their headers inlined"
save procedure.h 'reenterable count(int n) { }'
save shared.h 'int shared;'
save in.cpp '#include "procedure.h"' '#pragma plan common begin' '#include "shared.h"' '#pragma plan common end'
run 0 --stop-after=meta in.cpp
output_has 'reenterable count'
output_has 'int shared;'

start "a plain file may include itself"
save in.cpp '#if __INCLUDE_LEVEL__ < 2' '#include "in.cpp"' '#endif' x
run 0 -nosourcelines in.cpp
cmp -s in.cpp "$root/out" || fail "the file changed"

finish
