# The hooks change nothing of the user's but PS0 and PROMPT_COMMAND.

# Bash tells a command's text only through its history. The two entries are the same if this line
# was not added to it. PS0 runs this in a subshell, and shows what it prints.
__fieldnotes_start() {
  builtin set +o errexit +o nounset +o posix
  [[ ${PROMPT_COMMAND[*]} == *__fieldnotes_prompt* ]] || builtin kill -s URG $$
  [[ $FIELDNOTES_SHELL != 0 && -o history ]] || return 0
  builtin printf '\e]133;fieldnotes=%s;history\37%s\37%s\37%s\37' "$__fieldnotes_token" "$PWD" "$HISTCONTROL" "${HISTIGNORE:+1}"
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
  local IFS=' ' ticket=${EPOCHREALTIME-$SECONDS} answered= response=
  __fieldnotes_mark end "$ticket" "$1" "${*:2}" "$PWD"
  if [[ -p $__fieldnotes_responses ]]; then
    while builtin read -r -t 5 answered response && [[ $answered != "$ticket" ]]; do :; done <"$__fieldnotes_responses"
  fi
  if [[ $response == report && -x ${__fieldnotes_reporter[0]} ]]; then
    "${__fieldnotes_reporter[@]}" </dev/null >/dev/tty 2>&1 || :
  fi
  [[ ${PS0-} == *__fieldnotes_start* ]] || builtin kill -s URG $$
}

# Start-up files find PROMPT_COMMAND as it would be without us: PS0 adds our element before the first
# command. An empty table hides the text that its assignments expand to. A child that inherits PS0 has no token.
builtin declare -gA __fieldnotes_hidden
__fieldnotes_ps0='${__fieldnotes_token:+${__fieldnotes_hidden[.${__fieldnotes_added-'
__fieldnotes_ps0+='${__fieldnotes_added=`{ __fieldnotes_element "$(builtin trap -p DEBUG)"; } 2>/dev/null`}'
__fieldnotes_ps0+='${__fieldnotes_added:+${PROMPT_COMMAND[133]=$__fieldnotes_added}}}]-}`{ __fieldnotes_start; } 2>/dev/null`}'

__fieldnotes_add_start() {
  [[ ${PS0-} == *__fieldnotes_start* || ${PS0[*]@a} == *r* ]] || PS0+=$__fieldnotes_ps0
}

# This prints what keeps the hooks from working, if anything does.
__fieldnotes_lack() {
  if [[ -z ${__fieldnotes_added-} && ( ! -o history || ${HISTSIZE-} == 0 ) ]]; then
    builtin echo 'its history is off'
  elif ! builtin shopt -q promptvars; then
    builtin echo 'the option promptvars is off'
  elif [[ ${PROMPT_COMMAND[*]@a} == *r* && ${PROMPT_COMMAND[*]} != *__fieldnotes_prompt* ]]; then
    builtin echo 'PROMPT_COMMAND is read-only'
  elif [[ ${PS0[*]@a} == *r* ]]; then
    builtin echo 'PS0 is read-only'
  fi
}

# This prints our element of PROMPT_COMMAND, unless there is a lack. It runs in a subshell, and its argument
# is the DEBUG trap. An element of its own sees the command's status, and outlives an assignment to the variable.
__fieldnotes_element() {
  builtin set +o errexit +o nounset
  [[ -z `__fieldnotes_lack` ]] || return 0
  local hook='__fieldnotes_prompt "$?" "${PIPESTATUS[@]}"'
  # A DEBUG trap would take it for a typed command, unless it runs in a subshell, which costs more.
  if [[ -n $1 ]]; then hook="($hook)"; else hook="$hook || :"; fi
  builtin printf %s "{ $hook; } 2>/dev/null"
}

# SIGURG calls this if a hook has been lost, or could not be added. The signal is the last resort: bash 5.2
# fails to expand a $(…) in PS0 while one is pending. The argument is the DEBUG trap.
__fieldnotes_install() {
  local -
  builtin set +o errexit +o nounset
  [[ ${FUNCNAME[-1]} == __fieldnotes_install && ${#BASH_SOURCE[@]} == 1 ]] || return 0
  local element=`__fieldnotes_element "$1"`
  if [[ -z $element ]]; then
    builtin trap - URG
    __fieldnotes_mark cannot "`__fieldnotes_lack`"
    [[ ${PS0[*]@a} == *r* ]] || PS0=${PS0//"$__fieldnotes_ps0"}
    return 0
  fi
  __fieldnotes_added=$element
  __fieldnotes_add_start
  [[ ${PROMPT_COMMAND[*]} == *__fieldnotes_prompt* ]] || PROMPT_COMMAND[133]=$__fieldnotes_added
}

builtin trap '{ __fieldnotes_install "`builtin trap -p DEBUG`" "$_"; } 2>/dev/null' URG
__fieldnotes_add_start
__fieldnotes_mark bash $$
