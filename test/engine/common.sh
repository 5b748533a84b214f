# What the scripts of this folder share. Each runs $GPUPP on small inputs, in a folder of its own.
set -u
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
mkdir "$root/tmp" "$root/library" "$root/elsewhere"
export TMPDIR=$root/tmp LC_ALL=C
failures=0

# say('x') gives x, and so does ~x~.
cat >"$root/library/say.h" <<'END'
#def_module() say(Text) {@goal:-brackets_off, write(Text).};
#def_pattern Say => say(//TEXT/@Value) {
    @begin
        \~([^~]*)->{TEXT}\~
    @end
};
#add_scan(Say)
END

# start TITLE: a new, empty working folder.
start() {
  title=$1
  cd "$(mktemp -d "$root/case.XXXXXX")" || exit 1
}

fail() {
  failures=$((failures + 1))
  printf 'FAILED: %s: %s\n' "$title" "$1"
  head -c 1500 "$root/out" "$root/err"
}

finish() { exit $((failures > 0)); }

# save FILE LINE...
save() {
  mkdir -p "$(dirname "$1")"
  printf '%s\n' "${@:2}" >"$1"
}

# run STATUS ARGUMENT...: gpupp must end with STATUS and leave no scratch folder; a failure writes no output.
run() {
  "$GPUPP" -I "$root/library" "${@:2}" >"$root/out" 2>"$root/err"
  local status=$?
  [[ $status == "$1" ]] || fail "exit status $status, not $1"
  [[ $status == 0 || ! -s $root/out ]] || fail "there is output after an error"
  [[ -z $(ls -A "$TMPDIR") ]] || fail "a scratch folder is left behind"
}

same() { [[ $1 == "$2" ]] || fail "expected '$2', got '$1'"; }
output_is() { same "$(sed 's/^ *//' "$root/out")" "$1"; }
output_has() { grep -qF -- "$1" "$root/out" || fail "the output lacks '$1'"; }
output_lacks() { ! grep -qF -- "$1" "$root/out" || fail "the output has '$1'"; }
errors_have() { grep -qF -- "$1" "$root/err" || fail "the messages lack '$1'"; }
errors_are() { same "$(<"$root/err")" "$(cat)"; }

# preprocess FLAG...: what the compiler makes of the output in another folder, on one line without blanks.
preprocess() {
  cp "$root/out" "$root/elsewhere/out.cpp"
  (set -o pipefail; "$CXX" -E -P -Wall -Werror "$@" "$root/elsewhere/out.cpp" 2>"$root/err" | tr -d '[:space:]')
}

# compile FLAG...
compile() { "$CXX" -x c++ -fsyntax-only -Wall -Werror $("$GPUPP" --cflags) "$@" "$root/out" 2>"$root/err"; }

# compiler_sees TEXT FLAG...
compiler_sees() {
  local text
  text=$(preprocess "${@:2}") || fail "the compiler refuses with '${*:2}'"
  same "$text" "$1"
}

# compiler_asks_for MACRO FLAG...
compiler_asks_for() {
  ! preprocess "${@:2}" >/dev/null || fail "the compiler accepts '${*:2}'"
  grep -q -- "#error .*gpupp took another branch.*-D$1\b" "$root/err" || fail "no message names -D$1"
}
