#!/bin/bash
# The Prolog of module bodies, and how a body becomes text.
. "$(dirname "$0")/common.sh"

while IFS=$'\t' read -r expected goal; do
  write_goal "$goal"
  gives "$goal" "$expected"
done < "$tests/goals.tsv"

body_gives() { # NAME BODY ARGUMENT TEXT
  write_module "@goal:-brackets_off.$2" "$3"
  gives "$1" "$4"
}
body_gives 'white space' 'v_@goal:-write(1).[3] @goal:-write(a).@goal:-write(b).' 0 'v_1[3] a b'
body_gives 'one final newline goes' '@goal:-write(a), nl.;@goal:-write(b), nl, nl.;' 0 $'a;b\n;'
body_gives 'an item ends before e or a digit' '@goal:-write(1).e@goal:-X1 = 2, write(X1).5' 0 '1e25'
body_gives 'parameters are whole words' 'A AA A_ "A" '"'A' 1'000 A" 7 "7 AA A_ \"A\" 'A' 1'000 7"
body_gives 'an escaped quote ends no string' '"\" A" A' 7 '"\" A" 7'
body_gives 'a parameter as a name' '@A(1). @goal:-A(X), write(X).' "'p'" 1
body_gives 'a negative value' '5-A @goal:-X is 5-A, write(X).' '0-2' '5- -2 7'
body_gives 'an @ in a value' 'A' "'a@b.c'" "'a@b.c'"
body_gives 'a comment in a clause' $'@goal:-write(a), % the A. of it\nwrite(b).' 0 ab
body_gives 'a library name' '@length(_, 9). @write(_, _). @goal:-length([], N), write(N).' 0 9
body_gives 'scattered clauses' '@p(1). @q. @goal:-p(X), write(X), fail. @p(2).' 0 12
body_gives 'braces in a clause' '@p(X):-{ q(X), q(X) }. @q(1). @goal:-p(X), write(X).' 0 1
body_gives 'the empty list as text' '@goal:-A == [], atom_length(A, N), write(N).' "'[]'" 2
body_gives 'a cut' '@p(1):-!. @p(2). @goal:-p(X), write(X), fail.' 0 1
body_gives 'a clause is no fact' '@p(1). @goal:- \+ predicate_property(p(_), dynamic), write(no).' 0 no
body_gives 'clauses and facts' '@n(0). @goal:-retract(n(X)), Y is X+1, assertz(n(Y)), n(Z), write(Z).' 0 1
body_gives 'closures' '@twice(X, Y):-Y is 2*X. @goal:-maplist(twice, [1,2], L), write(L).' 0 '[2,4]'
body_gives 'globals end with the goal' '@goal:-g_assign(k, 1). @goal:-g_read(k, V), write(V).' 0 0
body_gives 'a file left open' '@goal:-tell(f), write(x). @goal:-open(f, read, S), get_char(S, C), write(C).' 0 x
body_gives 'bytes' '@goal:-tell(f), write(A), told, open(f, read, S), get_code(S, C), write(C), write(A).' \
  $'\'\xef\xbb\xbf\xff\'' $'239\xef\xbb\xbf\xff'

cat > in.cpp <<'END'
#preproc_passes(3)
#def_module() a() {
@member(_, _):-fail.
@goal:-brackets_off, assertz(seen('it''s')), \+ member(1, [1]), write(a).
};
#def_module() b() {
@goal:-brackets_off, member(1, [1]), findall(X, seen(X), L), length(L, N), current_pass(P, Q), write(N/P/Q).
};
a()
b()
END
gives 'facts stay, and clauses do not' $'a\n3/3/3'

printf '#def_module() m() {\n@goal:-brackets_off, write(\x27#define X 1\x27).\n};\nint a; m();\n' > in.cpp
gives 'a directive gets its own line' $'int a;\n#define X 1\n;'

write_module $'@p(X):-\n  write(X),\n  Y is X+1, write(Y).\n@goal:-p(A).' "'a'"
says 'a run-time error' 1 '^in.cpp:4:3: error: .*a/0' "^in.cpp:7:1: note: in this call of 'm'"
write_module $'@p:-\n\n  % remark\n  write(A) write(b),\n  nl.\n@goal:-true.' "'a long value'"
says 'a syntax error' 1 '^in.cpp:5:.*error: Syntax error' '^in.cpp:9:1: note: in this call'
write_module '@goal:-write(a)'
says 'no full stop' 1 '^in.cpp:2:1: error: this goal or clause does not end' '^in.cpp:4:1: note'
write_goal 'X is 1/0'
says 'division by zero' 1 '^in.cpp:2:8: error: .*zero'
write_goal 'throw(oops)'
says 'an exception' 1 '^in.cpp:2:8: error: nothing catches the exception oops'
write_goal 'G = 1, G'
says 'a number as a goal' 1 '^in.cpp:2:15: error: Type error'

write_goal '(colur(_) ; true)'
says 'a misspelt name' 0 '^in.cpp:2:9: warning: colur/1 has neither clauses nor facts' '^in.cpp:4:1: note'
write_goal '(rule(_, _) ; write(failed))'
says "a name that SWI-Prolog has taken" 0 'warning: rule/2' "'system:'"
write_goal '(later(_) ; assertz(later(1)))'
gives 'facts come later' ''

write_goal 'X is random(1000000000), write(X)'
translate
gives 'random numbers repeat' "$(tr -d ' \n' < out)"

# With quadratic work, each of these would run into the time limit.
options=(--rule-time=120)
write_module '@goal:-brackets_off, length(A, N), write(N).' "[$(seq -s, 300000)]"
gives 'a long list' 300000
write_module '@goal:-brackets_off, atom_length(A, N), write(N).' "'$(head -c 4000000 /dev/zero | tr '\0' x)'"
gives 'a long atom' 4000000
write_goal 'between(1, 300000, I), assertz(n(I)), n(I), write(I), nl, fail'
gives 'many facts and lines' "$(seq 300000)"

finish
