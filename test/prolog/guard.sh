#!/bin/bash
# What rules may touch. Every file that they aim at is made here.
. "$(dirname "$0")/common.sh"

mkdir "$root/library" "$root/other"
victim=$root/other/victim
made=$root/other/made
echo secret | tee "$victim" secret.txt "$root/library/.hidden" > /dev/null

refuses() { # GOAL WHAT
  write_goal "$1" "${@:3}"
  says "$1" 1 "error: .* may not $2"
  [ ! -e "$made" ] && [ "$(cat "$victim")" = secret ] || fail "$1: it had an effect"
}
refuses "shell('touch $made')" 'run programs'
refuses "G =.. [shell, 'touch $made', _], catch(system:call(G), _, true)" 'run programs'
refuses "system:open(pipe('touch $made'), read, _)" 'run programs'
refuses "open('$made', write, _)" "change '$made'"
refuses "tell('../../other/made')" change
refuses "system:tell('missing/../../../other/made')" change
refuses "open('$victim', append, _)" change
refuses "open('$victim', read, _)" "read '$victim'"
refuses "system:open('$victim', update, _)" change
refuses "user:read_file_to_string('$victim', _, [])" read
refuses "user:consult('$victim')" read
refuses "system:directory_files('$root/other', _)" read
refuses "system:working_directory(_, '$root/other')" read
refuses "unlink('$victim')" '\(change\|read\)'
refuses "rename_file('$victim', here)" change
refuses "tell(here), told, rename_file(here, '$made')" change
refuses "system:make_directory('$made')" change
refuses "open('/dev/stdout', write, _)" change
refuses "user:use_module(library(socket))" 'load foreign code'
refuses "user:process_create(path(touch), ['$made'], [])" '\(load\|read\)'
refuses "tell('x.so'), told, system:open_shared_object('./x.so', _)" 'load foreign code'
refuses "system:setenv('GPUPP_TEST', x)" "change gpupp's process"
refuses "system:expand_file_name('~nobody', _)" "have SWI-Prolog call 'getpwnam.*', which the guard does not know"
refuses 'catch(halt, _, true)' halt
refuses 'system:halt(0)' halt
refuses 'system:abort' 'halt or abort'

write_goal "throw(at(file('$victim', 1, 0), error(type_error(a, b), _)))"
says 'an error placed in another file' 1 '^in.cpp:2:8: error'
write_goal "\\+ file_exists('$victim'), write(unseen)"
gives 'other files are not seen' unseen
write_goal "system:tmp_file_stream(text, F, S), close(S), system:make_directory(d), tell('d/f'), told, write(ok)"
gives 'the scratch folder' ok
write_goal 'system:read_term(user_input, T, []), write(T)'
gives 'standard input is empty' end_of_file <<< 'typed.'
write_goal 'write(a), system:close(user_output), system:format(user_output, b, []), throw(x)'
says 'standard output is out of reach' 1 exception

write_rules() { printf ':- module(rules, [p/1]).\n%s\n' "$2" > "$1"; }
show='p(F) :- source_file(p(_), Me), absolute_file_name(F, P, [relative_to(Me)]), read_file_to_string(P, S, []), write(S).'
write_rules rules.pl ":- shell('touch $made')."
refuses true 'run programs' rules.pl
write_rules rules.pl ":- initialization(open('$made', write, _)). p(_)."
refuses true change rules.pl
write_rules rules.pl ':- use_module(library(socket)).'
refuses true 'load foreign code' rules.pl

write_rules "$root/library/rules.pl" "$show"
echo data | tee "$root/library/table.txt" rules.csv > /dev/null
ln -s "$victim" "$root/library/link"
write_goal "p('table.txt')" ../library/rules.pl
gives "a library's own file" data
refuses 'p(link)' read ../library/rules.pl
refuses "p('.hidden')" read ../library/rules.pl
refuses "open('$root/library/table.txt', write, _)" change ../library/rules.pl

echo ':- module(helper, []).' > helper.pl
write_rules rules.pl ":- use_module(helper). $show"
write_goal "p('rules.csv')" rules.pl
gives 'a rule file beside the input' data
refuses "p('secret.txt')" read rules.pl

options=(--allow-unsafe-rules)
write_goal "shell('touch $made; echo noise'), user:use_module(library(socket)), write(ok)"
translate
[ $status = 0 ] && [ -e "$made" ] && grep -q noise err && ! grep -q noise out || fail 'the option grants more'
write_goal halt
says 'but not halt' 1 'may not halt'

finish
