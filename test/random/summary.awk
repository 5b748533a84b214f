# Counts the harness's lines "ok: ...", and fails if there are others.
/^ok: / { agreed++; next }
failures++ < 16 { print substr($0, 1, 240) }

END {
  print agreed + 0, "programs agree with their twins;", failures + 0, "failures"
  exit failures > 0 || agreed == 0
}
