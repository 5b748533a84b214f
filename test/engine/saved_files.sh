# A file as people save it gives the clean file's result, and what gpupp does not touch keeps its bytes.
source "$(dirname "$0")/common.sh"

write_clean() {
  cp "$root/library/say.h" say.h
  save in.cpp '#include "say.h"' '#define N 2' 'const int k = 3;' '  a say(N * k) // comment' '~b' '  c~ __LINE__' "say('d')"
}
expected='constintk=3;a6bc6d'

# variant TITLE COMMAND...: both files go through COMMAND.
variant() {
  start "$1"
  write_clean
  for file in in.cpp say.h; do "${@:2}" <$file >changed && mv changed $file; done
  run 0 in.cpp
  compiler_sees "$expected"
}

variant "clean" cat
variant "byte order mark" sed '1s/^/\xEF\xBB\xBF/'
variant "CRLF" sed 's/$/\r/'
variant "carriage returns" tr '\n' '\r'
variant "tabs" sed 's/^ \+/\t/; s/#define /#\tdefine\t/'
variant "no last line end" head -c -1
variant "blanks at line ends" sed 's/$/  /'
variant "Windows-1251 in comments" sed 's|// comment|// \xEA\xEE\xEC\xFF|; s|^#add_scan.*|& /* \xFF\xFE */|'

start "line splices"
write_clean
save in.cpp '#inc\' 'lude "say.h"' '#define N \' '  2' 'sa\' "y(N) // say('no') \\" "say('no')" '~a\' 'b~ __LINE__'
run 0 in.cpp
compiler_sees 2ab9 -Wno-comment

start "bytes of any encoding pass through a capture"
printf '#include "say.h"\n~"\xEA\xEE\xF2 \xD0\xBA\xD0\xBE\xD1\x82"~\n' >in.cpp
run 0 -nosourcelines in.cpp
output_is $'"\xEA\xEE\xF2 \xD0\xBA\xD0\xBE\xD1\x82"'

start "paths with blanks and non-ASCII letters"
save 'мой проект/é b.h' '~a~ __FILE__'
save 'мой проект/in 1.cpp' '#include "say.h"' '#include "é b.h"'
run 0 'мой проект/in 1.cpp' 'мой проект/out 1.cpp'
cp 'мой проект/out 1.cpp' "$root/out"
compiler_sees 'a"мойпроект/éb.h"'

start "plain text keeps every byte"
printf '\xEF\xBB\xBF// \xFF\r\n#define A \\\r\n 1\r\n#if 0\r\n~ don'\''t\n#endif\n\tR"x(\n#scan(\n)x" a\0b $ chain gpu /* open' >in.cpp
run 0 -nosourcelines in.cpp
cmp -s in.cpp "$root/out" || fail "the file changed"
run 0 in.cpp
same "$(head -1 "$root/out")" $'\xEF\xBB\xBF#line 1 "in.cpp"'
: >empty.cpp
run 0 -nosourcelines empty.cpp
[[ ! -s $root/out ]] || fail "an empty file gives output"

start "mistakes in a plain file's conditionals are left to the compiler"
save in.cpp '#endif' '#if 1' '#else' '#else' '#ifdef A'
run 0 -nosourcelines in.cpp
cmp -s in.cpp "$root/out" || fail "the file changed"

for encoding in UTF-16 UTF-16LE UTF-16BE; do
  start "$encoding"
  echo 'int main() {}' | iconv -t $encoding >in.cpp
  run 1 in.cpp
  errors_are <<'END'
in.cpp:1:1: error: the file is encoded as UTF-16
in.cpp:1:1: note: save it as UTF-8
END
done

finish
