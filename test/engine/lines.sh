# The compiler names the user's files and lines, whichever branches it takes.
source "$(dirname "$0")/common.sh"

start "after definitions, calls over several lines and inlined headers"
save a.h '' "say('__LINE__') __FILE__"
save in.cpp '#include "say.h"' '#def_module() two() {' '__LINE__' '__LINE__' '};' '__LINE__ two(' ') __LINE__' \
  '#include "a.h"' '__LINE__ __FILE__'
run 0 in.cpp
compiler_sees '6{66}72"a.h"9"in.cpp"'

start "after a branch that the compiler skips"
save in.cpp '#include "say.h"' '#if WIDE > 0' "say('a\\nb\\nc')" '#elif WIDE < 0' __LINE__ '#else' __LINE__ '#endif' __LINE__
run 0 in.cpp
compiler_sees abc9 -DWIDE=1
compiler_sees 59 -DWIDE=-1
compiler_sees 79

start "the user's #line stays, and counts"
save in.cpp '#include "say.h"' '#line 100 "grammar.y"' "say('a\\n__LINE__')" '__LINE__ __FILE__'
run 0 in.cpp
compiler_sees 'a100101"grammar.y"'
run 0 -nosourcelines in.cpp
same "$(grep '#line' "$root/out")" '#line 100 "grammar.y"'

start "a #line that a rule writes sets the origin"
save in.cpp '#def_module() m() {' '@goal:-brackets_off.' '#line 40 "rules.txt"' '__LINE__ __FILE__' __LINE__ '};' \
  'm()' '__LINE__ __FILE__'
run 0 in.cpp
compiler_sees '40"rules.txt"418"in.cpp"'
run 0 -nosourcelines in.cpp
output_lacks '#line'

start "no directive goes into a raw string, a comment or a macro's call"
save in.cpp '#define F(x) [x]' '#def_module() m() {' "@goal:-brackets_off, write('/* a'), nl, write('b */ F'), nl, write('(1)')." \
  '};' 'm() R"(x' 'y)" __LINE__'
run 0 in.cpp
compiler_sees '[1]R"(xy)"6'

start "a result that begins or ends with a directive, or ends in a comment, keeps off its neighbours"
save in.cpp '#include "say.h"' "a say('#define B b') B say('// c') d"
run 0 -nosourcelines in.cpp
compiler_sees abd

start "a file's name is escaped"
name='we"ird \ é.cpp'
save "$name" __FILE__
run 0 "$name"
compiler_sees '"we\"ird\\é.cpp"'

start "the caret of text that follows a call is under the right column"
save in.cpp '#include "say.h"' 'int a = say(1 +' '            2), b = unknown;'
run 0 -o out.cpp in.cpp
"$CXX" -fsyntax-only out.cpp 2>"$root/err"
errors_have 'in.cpp:3:21: error'

finish
