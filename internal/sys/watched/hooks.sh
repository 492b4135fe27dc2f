# Marks the end of a command, and has it reported. Until one has failed there is nothing to report.
__fieldnotes_end() {
  __fieldnotes_count=$((__fieldnotes_count + 1))
  builtin printf '\e]133;D;%s;fieldnotes=%s;%s;%s\a' \
    "$1" "$__fieldnotes_token" "$__fieldnotes_count" "${PWD//[[:cntrl:]]/}" >/dev/tty
  if [[ -n $__fieldnotes_command && ${FIELDNOTES_SHELL-} != 0 && -x ${__fieldnotes_reporter[*]:0:1} ]]; then
    if [[ $1 != 0 ]]; then __fieldnotes_failed=1; fi
    if [[ -n $__fieldnotes_failed ]]; then
      # Other users can read a program's arguments, but not its variables.
      FIELDNOTES_ENDED_TICKET="$__fieldnotes_token $__fieldnotes_count" FIELDNOTES_ENDED_DIR=$__fieldnotes_dir \
        FIELDNOTES_ENDED_COMMAND=${__fieldnotes_command:0:30000} \
        "${__fieldnotes_reporter[@]}" "$1" </dev/null >/dev/tty 2>&1
    fi
  fi
  __fieldnotes_command=
}
__fieldnotes_count=0 __fieldnotes_command= __fieldnotes_failed=
