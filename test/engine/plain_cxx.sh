# plain_cxx.sh FOLDER [INCLUDE_FOLDER...]: every C++ file below FOLDER comes out byte for byte.
set -u
[[ -d $1 ]] || { echo "skipped: these sources are not installed"; exit 77; }
cd "$1" || exit 1
flags=(-I .)
for folder in "${@:2}"; do flags+=(-I "$folder"); done

count=0
failures=0
while IFS= read -r file; do
  count=$((count + 1))
  "$GPUPP" -nosourcelines "${flags[@]}" "$file" | cmp - "$file" || failures=$((failures + 1))
done < <(find . -type f \( -name '*.h' -o -name '*.cc' -o -name '*.hpp' -o -name '*.tcc' -o ! -name '*.*' \))
echo "$failures of $count files changed"
((count > 0 && failures == 0))
