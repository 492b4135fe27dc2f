__fieldnotes_mark() {
  builtin printf '\e]133;fieldnotes=%s;%s%s\a' $__fieldnotes_token "${(pj:\037:)@}" $__fieldnotes_token >/dev/tty
}

__fieldnotes_start() {
  emulate -L zsh
  __fieldnotes_install
  [[ $FIELDNOTES_SHELL == 0 ]] || __fieldnotes_mark start "$PWD" "$1"
}

__fieldnotes_prompt() {
  local code=$? codes="${(j: :)pipestatus[@]}" answered= response=
  emulate -L zsh
  __fieldnotes_mark end $((++__fieldnotes_ticket)) $code "$codes" "$PWD"
  if [[ -p $__fieldnotes_responses ]]; then
    while IFS=' ' builtin read -r -t 5 answered response && [[ $answered != $__fieldnotes_ticket ]]; do :; done <$__fieldnotes_responses
  fi
  if [[ $response == report && -x $__fieldnotes_reporter[1] ]]; then
    "${__fieldnotes_reporter[@]}" </dev/null >/dev/tty 2>&1
  fi
  __fieldnotes_install
}

# The user's files may replace either list. So this waits for the first prompt, and each hook puts the other back.
__fieldnotes_install() {
  emulate -L zsh
  (( ${precmd_functions[(Ie)__fieldnotes_prompt]:-0} )) || precmd_functions=(__fieldnotes_prompt $precmd_functions)
  (( ${preexec_functions[(Ie)__fieldnotes_start]:-0} )) || preexec_functions+=(__fieldnotes_start)
}

typeset -gi __fieldnotes_ticket=0
builtin sched +0 '__fieldnotes_prompt'
