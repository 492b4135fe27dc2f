function __fieldnotes_mark
    set -l fields $argv[1]
    for field in $argv[2..]
        set fields "$fields"\x1f"$field"
    end
    printf '\e]133;fieldnotes=%s;%s%s\a' $__fieldnotes_token "$fields" $__fieldnotes_token >/dev/tty
end

function __fieldnotes_start --on-event fish_preexec
    if test "$FIELDNOTES_SHELL" != 0; and test -z "$fish_private_mode"
        __fieldnotes_mark start "$PWD" "$argv"
    end
end

function __fieldnotes_prompt --on-event fish_postexec
    set -l codes $status $pipestatus
    set -g __fieldnotes_ticket (math $__fieldnotes_ticket + 1)
    __fieldnotes_mark end $__fieldnotes_ticket $codes[1] "$codes[2..]" "$PWD"
    test -p $__fieldnotes_responses; or return 0
    set -l answered
    set -l response
    while read --delimiter ' ' answered response; and test "$answered" != $__fieldnotes_ticket
    end <$__fieldnotes_responses
    if test "$response" = report; and test -x $__fieldnotes_reporter[1]
        $__fieldnotes_reporter </dev/null >/dev/tty 2>&1
    end
end

function __fieldnotes_first_prompt --on-event fish_prompt
    functions --erase __fieldnotes_first_prompt
    __fieldnotes_prompt
end

set -g __fieldnotes_ticket 0
