# Sorts `SOURCE... --translate FLAG... --compile FLAG... --link FLAG... --expect TEXT...` into arrays.

sources=() translate=() compile=() link=() expect=()

sort_arguments() {
  local section=sources argument
  for argument; do
    case $argument in
      --translate | --compile | --link | --expect) section=${argument#--} ;;
      *)
        local -n list=$section
        list+=("$argument")
        ;;
    esac
  done
}
