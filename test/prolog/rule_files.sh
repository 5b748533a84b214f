#!/bin/bash
# #use_rules, library(gpupp) in a translation, and the user's environment.
. "$(dirname "$0")/common.sh"

write_rules() { printf ':- module(rules, [p/0]).\n:- use_module(library(gpupp)).\n%s\n' "$1" > rules.pl; }

write_goal p rules.pl
echo '#preproc_passes(3)' >> in.cpp
write_rules $':- dynamic n/1.\n:- writeln(loading).\np :- assertz(n(_)), aggregate_all(count, n(_), N), X is sqrt(4), format("~w ~w", [N, X]).'
gives 'plain SWI-Prolog, with facts of its own' '3 2.0'

write_goal p rules.pl
printf '\xef\xbb\xbf:- module(rules, [p/0]).\r\np :- write("\xc3\xa9\xff").' > rules.pl
gives 'a file as people save it' $'\xc3\xa9\xff'

write_rules $'p.\nq :- a\n  b.\nr.'
says 'a syntax error' 1 'rules.pl:[45]:.*error: Syntax error' "^in.cpp:5:.*note: while loading 'rules.pl'"
write_rules $'p.\n:- fail.'
says 'a failing directive' 1 'rules.pl:4:1: error'
write_rules $'p :- q(a).\n\nq(X) :-\n    _ is X + 1.'
says 'a run-time error' 1 'rules.pl:5:1: error: .*a/0' '^in.cpp:2:8: note: called from here' '^in.cpp:4:1: note'
write_rules $'p :- q, nl.'
says 'an unknown predicate' 1 'rules.pl:3:1: error: Unknown procedure: rules:q/0'
write_rules 'p :- q(Lonely). q(_).'
says 'a warning' 0 'rules.pl:3:1: warning: Singleton'
echo 'p.' > rules.pl
says 'no module' 1 'rules.pl:1:1: error: a rule file must start with'

write_source_goal() {
  cat > in.cpp <<END
#preproc_passes(2)
#def_pattern P => m(//B/@Source) {
@begin
keep\\<([^\\>]*)->{B}\\>
@end
};
#add_scan(P)
#def_module() m(S) { @goal:-brackets_off, S = [B, _], $1. };
#define TWICE(x) x##x
keep<m(1) /* c */ "a	b">
END
}
write_source_goal 'write_source(S)'
translate
grep -qF 'm(1) /* c */ "a	b"' out || fail 'write_source/1 keeps the text'
write_source_goal "macro_at(B, 'TWICE', macro(Ps, [_, t(_, T, _, _), _])), write(Ps), write(T)"
gives 'macro_at/3' $'#define TWICE(x) x##x\n[x]##'
write_source_goal "source_error(B, 'bad ~w'-[1], [advice, note(B, here)])"
says 'source_error/3' 1 '^in.cpp:10:6: error: bad 1$' 'note: advice$' '^in.cpp:10:6: note: here$'
write_source_goal "current_pass(P, _), source_warning(B, 'pass ~w'-[P], [])"
says 'source_warning/3' 0 '^in.cpp:10:6: warning: pass 2$'
! grep -q 'pass 1' err || fail 'only the last pass warns'
write_goal 'source_text([99999, 100000], _)'
says 'a span in no file' 1 '^in.cpp:2:8: error'

mkdir -p "$root/home/.config/swi-prolog/lib" 'é ü'
echo ':- format(user_error, "init file", []).' > "$root/home/.config/swi-prolog/init.pl"
echo ':- module(pairs, []).' > "$root/home/.config/swi-prolog/lib/pairs.pl"
write_rules $':- use_module(library(pairs)).\np :- pairs_keys([1.5-a], [K]), format("~2f", [K]).'
mv rules.pl 'é ü'
write_goal p 'é ü/rules.pl'
for locale in C C.UTF-8 xx_YY.KOI8-R; do
  options=(--allow-unsafe-rules)
  { HOME="$root/home" XDG_CONFIG_HOME="$root/home/.config" SWI_HOME_DIR="$root" LC_ALL=$locale \
    gives "the user's set-up, in locale $locale" 1.50; } 2> /dev/null
done

finish
