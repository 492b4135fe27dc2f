# The hooks keep no state, and change nothing but PS0 and PROMPT_COMMAND.

# Bash tells a command's text only through its history. The two entries are the same if this line
# was not added to it. PS0 runs this in a subshell, and shows what it prints.
__fieldnotes_start() {
  builtin set +o errexit +o nounset +o posix
  [[ ${PROMPT_COMMAND[*]} == *__fieldnotes_prompt* ]] || builtin kill -s URG $$
  [[ $FIELDNOTES_SHELL != 0 && -o history ]] || return 0
  builtin printf '\e]133;fieldnotes=%s;%s\37%s\37%s\37%s\37' "$__fieldnotes_token" "$1" "$PWD" "$HISTCONTROL" "${HISTIGNORE:+1}"
  builtin fc -l -1 -1
  builtin printf '\37'
  builtin fc -l -0 -0
  builtin printf '%s\a' "$__fieldnotes_token"
}

__fieldnotes_mark() {
  local IFS=$'\37'
  builtin printf '\e]133;fieldnotes=%s;%s%s\a' "$__fieldnotes_token" "$*" "$__fieldnotes_token" >/dev/tty
}

__fieldnotes_prompt() {
  local IFS=' ' ticket=${EPOCHREALTIME-$SECONDS} answered= verdict=
  __fieldnotes_mark end "$ticket" "$1" "${*:2}" "$PWD"
  if [[ -p $__fieldnotes_verdicts ]]; then
    while builtin read -r -t 5 answered verdict && [[ $answered != "$ticket" ]]; do :; done <"$__fieldnotes_verdicts"
  fi
  if [[ $verdict == report && -x ${__fieldnotes_reporter[0]} ]]; then
    "${__fieldnotes_reporter[@]}" </dev/null >/dev/tty 2>&1 || :
  fi
  [[ ${PS0-} == *__fieldnotes_start* ]] || builtin kill -s URG $$
}

__fieldnotes_add_start() {
  [[ ${PS0-} == *__fieldnotes_start* || ${PS0[*]@a} == *r* ]] && return 1
  # Bash 5.2 stumbles over $(…) while a signal is pending. A child that inherits PS0 has no token.
  PS0+='${__fieldnotes_token:+`{ __fieldnotes_start history; } 2>/dev/null`}'
}

# SIGURG calls this once the start-up files have been read, so that they find PROMPT_COMMAND as it
# would be without us, and again if a hook has been lost. The argument is the DEBUG trap.
__fieldnotes_install() {
  local -
  builtin set +o errexit +o nounset
  [[ ${FUNCNAME[-1]} == __fieldnotes_install && ${#BASH_SOURCE[@]} == 1 ]] || return 0
  local hook='__fieldnotes_prompt "$?" "${PIPESTATUS[@]}"' lack=
  [[ ${PS0[*]@a} == *r* ]] && lack='PS0 is read-only'
  [[ ${PROMPT_COMMAND[*]@a} == *r* && ${PROMPT_COMMAND[*]} != *__fieldnotes_prompt* ]] && lack='PROMPT_COMMAND is read-only'
  builtin shopt -q promptvars || lack='the option promptvars is off'
  [[ -z $__fieldnotes_installed && ( ! -o history || $HISTSIZE == 0 ) ]] && lack='its history is off'
  if [[ -n $lack ]]; then
    builtin trap - URG
    __fieldnotes_mark cannot "$lack"
    [[ ${PS0[*]@a} == *r* ]] || PS0=${PS0//'${__fieldnotes_token:+'*'/dev/null`}'}
    return 0
  fi
  if __fieldnotes_add_start && [[ -z $__fieldnotes_installed ]]; then
    builtin printf %s "`__fieldnotes_start late`" >/dev/tty
  fi
  __fieldnotes_installed=1
  [[ ${PROMPT_COMMAND[*]} == *__fieldnotes_prompt* ]] && return 0
  # An element of its own sees the command's status, and outlives an assignment to the variable.
  # A DEBUG trap would take it for a typed command, unless it runs in a subshell, which costs more.
  if [[ -n $1 ]]; then hook="($hook)"; else hook="$hook || :"; fi
  PROMPT_COMMAND[133]="{ $hook; } 2>/dev/null"
}

builtin trap '{ __fieldnotes_install "`builtin trap -p DEBUG`" "$_"; } 2>/dev/null' URG
__fieldnotes_add_start || :
__fieldnotes_mark bash $$
