# Counts lines of the form SEED FAMILY KIND faulty|sound OUTCOME [DETAILS], and fails unless each outcome is allowed.
# Only a fault may be refused, and only with a message about it. Missed synchronisation must simply work.
function is_allowed() {
  if ($5 == "right") return 1
  if ($4 != "faulty" || $2 == "residence" || ($5 != "refused" && $5 != "thrown")) return 0
  return $6 ~ /^seeds-[-0-9]+\.in:[0-9]+:/ && $0 !~ /fault in gpupp|CL_[A-Z]|build/
}

function print_row(row) {
  printf "%-18s %8d %6d %8d %7d %6d\n", row, count[row], count[row, "right"], count[row, "refused"],
    count[row, "thrown"], count[row, "wrong"]
}

{
  count[$2 " " $4]++; count[$2 " " $4, $5]++; count["all"]++; count["all", $5]++
  if (!is_allowed() && failures++ < 8) print "error: " substr($0, 1, 260)
}

END {
  printf "%-18s %8s %6s %8s %7s %6s\n", "", "programs", "right", "refused", "thrown", "wrong"
  split("dependence alias size residence", families)
  for (at = 1; at in families; at++) { print_row(families[at] " faulty"); print_row(families[at] " sound") }
  print_row("all")
  print failures + 0, "failures"
  exit failures > 0 || count["all"] == 0
}
