# Conn's hooks for fish. Sourced with the session's private folder as its argument.
# marks.py reads what they print, and editor.py what they answer.

status is-interactive; or return 0
set -g __conn_folder $argv[1]
read -g __conn_nonce <$__conn_folder/nonce; or return 0

function __conn_mark
    set -l fields (string escape --style=url -- $argv)
    printf '\e]7770;%s;%s\a' $__conn_nonce (string join ';' -- $fields) >/dev/tty
end

function __conn_start --on-event fish_preexec
    __conn_mark start $fish_pid (string sub --length 4000 -- $argv[1] | string collect) 0
end

function __conn_end --on-event fish_postexec
    __conn_mark end $fish_pid $status
end

# fish keeps a line that it cannot parse in the editor, and draws no new prompt.
function __conn_rejected --on-event fish_posterror
    __conn_mark rejected $fish_pid
end

function __conn_prompt --on-event fish_prompt --on-event fish_cancel
    # Choosing other key bindings erases these.
    for mode in default insert
        bind -M $mode \x1e7770~ __conn_answer
        bind -M $mode \x1e7771~ __conn_clear
    end
    __conn_mark prompt $fish_pid fish $PWD
end

function __conn_answer
    set -l __conn_fields (string split0 <$__conn_folder/question)
    set -q __conn_fields[2]; or return 0
    test -z "$__conn_fields[2]"; or commandline --insert -- $__conn_fields[2]
    begin
        printf '%s\0' begin $__conn_fields[1] '' options on off line $PWD
        # commandline ends its output with one newline of its own.
        commandline | read -lz __conn_line
        printf '%s\0' (string split -r -m1 \n -- $__conn_line)[1]
        for __conn_name in $__conn_fields[3..]
            __conn_describe $__conn_name
        end
        printf '%s\0' end $__conn_fields[1] ''
    end >$__conn_folder/answer 2>/dev/null
end

# An abbreviation expands at ENTER as an alias does, and `alias` makes a function that says so.
function __conn_describe --argument-names __conn_name
    if abbr --query -- $__conn_name
        for __conn_entry in (abbr --show)
            echo $__conn_entry | read -lat __conn_words
            set -l __conn_at (contains --index -- -- $__conn_words)
            if test "$__conn_words[(math $__conn_at + 1)]" = $__conn_name
                printf '%s\0' alias $__conn_name $__conn_words[-1]
            end
        end
    else if contains -- $__conn_name (functions --all --names)
        and set -l __conn_about (functions --details --verbose -- $__conn_name)[5]
        and set -l __conn_text (string replace -rf -- '^alias [^ =]+[ =]' '' $__conn_about)
        printf '%s\0' alias $__conn_name $__conn_text
    end
    if string match -qr '^[A-Za-z_]\w*$' -- $__conn_name; and set -q $__conn_name
        printf '%s\0' set $__conn_name ''
        for __conn_item in $$__conn_name
            printf '%s\0' item $__conn_name $__conn_item
        end
    end
end

function __conn_clear
    commandline --replace ''
end
