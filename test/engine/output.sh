# The output is whole or absent.
source "$(dirname "$0")/common.sh"

write_large() { seq -f 'int variable_%g;' 20000 >in.cpp; }

start "an error leaves the old output and dependency file"
save in.cpp '#scan('
save out.cpp old
run 1 -MD in.cpp out.cpp
same "$(ls -A | xargs) $(<out.cpp)" 'in.cpp out.cpp old'

start "a full disk"
write_large
save out.cpp old
(ulimit -f 16; "$GPUPP" -MD in.cpp -o out.cpp 2>"$root/err")
same "$? $(ls -A | xargs) $(<out.cpp)" '1 in.cpp out.cpp old'
errors_are <<<"gpupp: error: cannot write 'out.cpp': File too large"
(ulimit -f 16; "$GPUPP" in.cpp >>out.cpp 2>"$root/err")
same "$? $(<out.cpp)" '1 old'
"$GPUPP" in.cpp >/dev/full 2>"$root/err"
same "$?" 1
errors_are <<<"gpupp: error: cannot write standard output: No space left on device"

start "a closed pipe"
write_large
"$GPUPP" -MF in.d -MT out.cpp in.cpp 2>"$root/err" | true
same "${PIPESTATUS[0]} $(ls -A)" '1 in.cpp'

start "an interrupt while the output is being written"
write_large
mkfifo pipe
"$GPUPP" -MF in.d in.cpp pipe 2>"$root/err" &
exec 3<pipe
read -r -u 3
kill -TERM $!
wait $!
same "$? $(ls -A | xargs)" '143 in.cpp pipe'
exec 3<&-

start "a folder that is not there"
save in.cpp 'int a;'
run 1 -MF in.d in.cpp none/out.cpp
errors_are <<<"gpupp: error: cannot write 'none/out.cpp': No such file or directory"
same "$(ls -A)" in.cpp

start "a link is followed, and permissions are those of a new or of the old file"
save in.cpp 'int a;'
ln -s real.cpp link.cpp
(umask 027; "$GPUPP" -nosourcelines in.cpp link.cpp)
same "$(readlink link.cpp) $(stat -c %a real.cpp) $(<real.cpp)" 'real.cpp 640 int a;'
chmod 600 real.cpp
run 0 in.cpp link.cpp
same "$(stat -c %a real.cpp)" 600

start "parallel runs in one folder do not meet"
save in.cpp '#def_module() m(N) {' "@goal:-brackets_off, open('note', write, W), write(W, N), close(W)," \
  "  open('note', read, R), get_char(R, C), close(R), write(C)." '};' 'm(NUMBER)'
for number in 1 2 3 4; do "$GPUPP" -nosourcelines -DNUMBER=$number in.cpp out$number & done
wait
same "$(cat out? | xargs) $(ls -A | xargs)" '1 2 3 4 in.cpp out1 out2 out3 out4'

finish
