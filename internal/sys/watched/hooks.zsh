# Read in place of .zshenv. The lines above set the variables that it uses, and put ZDOTDIR back.

__fieldnotes_start() {
  emulate -L zsh
  __fieldnotes_install
  typeset -g __fieldnotes_command=$1 __fieldnotes_dir=$PWD
  if [[ $1 == [[:space:]]* ]]; then
    __fieldnotes_command=
  else
    builtin printf '\e]133;C;fieldnotes=%s;\a' $__fieldnotes_token >/dev/tty
  fi
}

__fieldnotes_prompt() {
  local code=$?
  emulate -L zsh
  __fieldnotes_end $code
  __fieldnotes_install
}

# The user's files may replace either list. So this waits for the first prompt, and each hook puts the other back.
__fieldnotes_install() {
  emulate -L zsh
  (( ${precmd_functions[(Ie)__fieldnotes_prompt]:-0} )) || precmd_functions=(__fieldnotes_prompt $precmd_functions)
  (( ${preexec_functions[(Ie)__fieldnotes_start]:-0} )) || preexec_functions+=(__fieldnotes_start)
}
builtin sched +0 '__fieldnotes_install; __fieldnotes_end 0'

if [[ -r ${ZDOTDIR:-$HOME}/.zshenv ]]; then builtin source "${ZDOTDIR:-$HOME}/.zshenv"; fi
