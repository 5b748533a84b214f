#!/usr/bin/env bash
# Each link between pages leads to a file, and to a heading in it.
set -euo pipefail
cd "$(dirname "$0")/../.."

anchors() { sed -n 's/^#\+ //p' "$1" | tr '[:upper:] ' '[:lower:]-' | tr -cd '[:alnum:]_\n-'; }
links() { sed '/^```/,/^```$/d; s/`[^`]*`//g' "$1" | { grep -oP '\]\(\K(?!https?:)[^) ]+' || true; }; }

status=0
for page in ./*.md docs/*.md; do
  while IFS='#' read -r path anchor; do
    target=$(dirname "$page")/${path:-$(basename "$page")}
    if [[ ! -e $target ]] || { [[ $anchor ]] && ! grep -qxF -- "$anchor" <(anchors "$target"); }; then
      echo "$page: the link to $path#$anchor leads nowhere"
      status=1
    fi
  done < <(links "$page")
done
exit $status
