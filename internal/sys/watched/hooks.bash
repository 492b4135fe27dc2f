# Read in place of bash's start-up files. The lines above set the variables that it uses.

if shopt -q login_shell; then
  # Only in POSIX mode does a login shell read a file of our choice. This undoes the mode.
  set +o posix
  shopt -u inherit_errexit
  if [[ -n $__fieldnotes_env ]]; then ENV=$__fieldnotes_env; else unset ENV; fi
  [[ ${HISTFILE-} == ~/.sh_history ]] && HISTFILE=~/.bash_history
  [[ ${MAILCHECK-} == 600 ]] && MAILCHECK=60
  [[ -r /etc/profile ]] && . /etc/profile
  for __fieldnotes_rc in ~/.bash_profile ~/.bash_login ~/.profile; do
    [[ -r $__fieldnotes_rc ]] && break
  done
fi
[[ -r $__fieldnotes_rc ]] && . "$__fieldnotes_rc"

# Bash tells a command's text only through its history. What that leaves out is not watched, which
# is right for a leading space and wrong for a repeated command. So while a line is being typed,
# ignoredups is off, and we drop the repeat ourselves before the command runs.
__fieldnotes_keep_repeats() {
  [[ ${HISTCONTROL-} == *ignore@(dups|both)* && ${HISTCONTROL@a} != *r* ]] || return 0
  __fieldnotes_control=$HISTCONTROL
  HISTCONTROL=${HISTCONTROL//ignoreboth/ignorespace}
  HISTCONTROL=${HISTCONTROL//ignoredups/}
}

__fieldnotes_drop_repeat() {
  [[ -n ${__fieldnotes_control-} ]] || return 0
  HISTCONTROL=$__fieldnotes_control __fieldnotes_control=
  if [[ ${1%%$'\t'*} != "${2%%$'\t'*}" && ${1#*$'\t'} == "${2#*$'\t'}" && $HISTCONTROL != *erasedups* ]]; then
    builtin history -d -1
  fi
}

# The last entry is its number and time, a tab, and its text.
__fieldnotes_read_history() { __fieldnotes_entry=$(HISTTIMEFORMAT=$'%s\t' builtin history 1); }

__fieldnotes_start() {
  local before=${__fieldnotes_entry-}
  [[ -n $__fieldnotes_own_hooks ]] && __fieldnotes_install
  __fieldnotes_read_history
  __fieldnotes_drop_repeat "$before" "$__fieldnotes_entry"
  __fieldnotes_command=${__fieldnotes_entry#*$'\t'} __fieldnotes_dir=$PWD
  if [[ $__fieldnotes_entry == "$before" || $__fieldnotes_command == [[:space:]]* ]]; then
    __fieldnotes_command=
  else
    builtin printf '\e]133;C;fieldnotes=%s;\a' "$__fieldnotes_token" >/dev/tty
  fi
}

__fieldnotes_prompt() {
  local code=$? before=${__fieldnotes_entry-}
  __fieldnotes_end "$code"
  __fieldnotes_read_history
  if [[ -n ${__fieldnotes_control-} ]]; then # no command was run
    __fieldnotes_drop_repeat "$before" "$__fieldnotes_entry"
    __fieldnotes_read_history
  fi
  [[ -z $__fieldnotes_own_hooks ]] && return
  __fieldnotes_keep_repeats
  # PS0 is expanded in a subshell. The signal brings us back into the shell, and leaves DEBUG to the user.
  if shopt -q promptvars && [[ ${PS0-} != *"$__fieldnotes_signal"* ]]; then PS0+=$__fieldnotes_signal; fi
}

# An element of its own sees the command's $?, and outlives an assignment to the variable.
__fieldnotes_install() {
  [[ ${PROMPT_COMMAND[*]-} == *__fieldnotes_prompt* ]] || PROMPT_COMMAND[133]='{ __fieldnotes_prompt || :; } 2>/dev/null'
}

__fieldnotes_signal='$(builtin kill -s URG $$)' __fieldnotes_own_hooks=
if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] < 501)); then
  echo "fieldnotes: this shell is not watched, because that needs bash 5.1 or later" >&2
elif [[ -n ${bash_preexec_imported-}${__bp_imported-} ]]; then
  # That library must have the last word before a prompt, and offers hooks of its own.
  preexec_functions+=(__fieldnotes_start) precmd_functions+=(__fieldnotes_prompt)
else
  __fieldnotes_own_hooks=1
  trap '{ __fieldnotes_start "$_" || : "$_"; } 2>/dev/null' URG
  __fieldnotes_install
fi
