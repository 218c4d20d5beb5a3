# Conn's hooks for bash. Sourced with the session's private folder as its argument.
# marks.py reads what they print, and editor.py what they answer.

[[ $- == *i* ]] && (( BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 404 )) || return 0
__conn_folder=$1
builtin read -r __conn_nonce < "$__conn_folder/nonce" || return 0

__conn_mark() {
    local field text=
    for field; do
        field=${field//%/%25}; field=${field//;/%3B}; field=${field//$'\n'/%0A}
        field=${field//$'\e'/%1B}; text+=";${field//$'\a'/%07}"
    done
    builtin printf '\e]7770;%s%s\a' "$__conn_nonce" "$text" > /dev/tty
}

# Runs in a subshell, from PS0. A line that history ignored leaves an older entry on top.
__conn_entry() {
    local entry number
    entry=$(HISTTIMEFORMAT= builtin history 1)
    entry=${entry#"${entry%%[0-9]*}"}
    number=${entry%%[!0-9]*}
    entry=${entry:${#number}+2:8000}
    entry=${entry//%/%25}; entry=${entry//;/%3B}; entry=${entry//$'\n'/%0A}
    entry=${entry//$'\e'/%1B}
    builtin printf '%s;%s' "${entry//$'\a'/%07}" "$(( ${number:-0} < __conn_next_entry ))"
}

__conn_end() {
    local code=$?
    [[ -z ${__conn_prompted-} ]] || __conn_mark end "$$" "$code"
    __conn_prompted=
    return "$code"
}

__conn_prompt() {
    local code=$?
    # The first hook is gone if an rc file that assigns PROMPT_COMMAND was sourced again.
    [[ -z ${__conn_prompted-} ]] || __conn_mark end "$$" "$code"
    __conn_prompted=1 __conn_known=
    if builtin shopt -q promptvars; then
        [[ ${PS0-} == *__conn_entry* ]] || PS0=${PS0-}${__conn_keep-}$__conn_start
        # After a failed history expansion bash prompts again without PROMPT_COMMAND.
        # The count tells such a prompt from a redraw.
        [[ ${PS1-} == *__conn_again* ]] ||
            PS1=${PS1-}'\[${__conn_again:+$__conn_again$((__conn_next_entry = \!, ++__conn_count))\a}\]'
    fi
    __conn_mark prompt "$$" bash "$PWD"
    return "$code"
}

__conn_answer() {
    local __conn_name __conn_item __conn_comments=off __conn_history=off
    local -a __conn_asked __conn_said
    builtin mapfile -t -d '' __conn_asked
    (( ${#__conn_asked[@]} > 1 )) || return 0
    if [[ -n ${__conn_asked[1]} ]]; then
        # Conn knows a line that is all its own, which saves the start mark two forks.
        [[ ${__conn_asked[0]} != *! ]] || __conn_known=';0'
        READLINE_LINE=${READLINE_LINE:0:READLINE_POINT}${__conn_asked[1]}${READLINE_LINE:READLINE_POINT}
        READLINE_POINT=$(( READLINE_POINT + ${#__conn_asked[1]} ))
    fi
    builtin shopt -q interactive_comments && __conn_comments=on
    [[ $- == *H* ]] && __conn_history=on
    __conn_said=(begin "${__conn_asked[0]}" '' line "$PWD" "$READLINE_LINE")
    for __conn_name in "${__conn_asked[@]:2}"; do
        [[ -z ${BASH_ALIASES[$__conn_name]+set} ]] ||
            __conn_said+=(alias "$__conn_name" "${BASH_ALIASES[$__conn_name]}")
        if builtin declare -F -- "$__conn_name" >&2; then
            builtin printf '%s\0' "${__conn_said[@]}" function "$__conn_name"
            builtin declare -f -- "$__conn_name"
            __conn_said=('')
        fi
        [[ $__conn_name == [A-Za-z_]* && $__conn_name != *[!A-Za-z0-9_]* ]] || continue
        __conn_item=$__conn_name[@]
        for __conn_item in ${!__conn_item+"${!__conn_item}"}; do
            __conn_said+=(item "$__conn_name" "$__conn_item")
        done
    done
    builtin printf '%s\0' "${__conn_said[@]}" options "$__conn_comments" "$__conn_history" \
        end "${__conn_asked[0]}" ''
}

__conn_clear() {
    READLINE_LINE= READLINE_POINT=0 __conn_known=
}

__conn_install() {
    local keymap first='{ __conn_end && : "$_"; } 2>/dev/null' last='{ __conn_prompt && :; } 2>/dev/null'
    __conn_again=$'\e]7770;'"$__conn_nonce;again;$$;"
    __conn_start='${__conn_nonce:+\e]7770;$__conn_nonce;start;$$;${__conn_known:-$(__conn_entry 2>/dev/null)}\a}'
    __conn_count=${__conn_count-0}
    # Passing "$_" keeps it for the next command. Opening the FIFO both ways never blocks.
    local ask='{ __conn_answer "$_"; } <"$__conn_folder/question" 1<>"$__conn_folder/answer" 2>/dev/null'
    for keymap in emacs emacs-meta vi-insert vi-command; do
        builtin bind -m "$keymap" -x '"\C-^7770~": '"$ask"
        builtin bind -m "$keymap" -x '"\C-^7771~": { __conn_clear "$_"; } 2>/dev/null'
    done
    if [[ -n ${bash_preexec_imported-}${__bp_imported-} ]]; then
        # bash-preexec must be first and last in PROMPT_COMMAND itself.
        [[ " ${precmd_functions[*]-} " == *" __conn_prompt "* ]] ||
            precmd_functions=(__conn_end "${precmd_functions[@]}" __conn_prompt)
    elif [[ ${PROMPT_COMMAND[*]-} != *__conn_prompt* ]]; then
        PROMPT_COMMAND=$first$'\n'${PROMPT_COMMAND-}
        if (( BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501 )); then
            # If the whole array is assigned anew, PS0 puts this back, from inside an empty mark.
            PROMPT_COMMAND[770]=$last __conn_last=$last
            __conn_keep='${__conn_last:+\e]7770;$__conn_nonce;keep;${PROMPT_COMMAND[770]:=$__conn_last}\a}'
        else
            PROMPT_COMMAND+=$'\n'$last
            builtin export -n PROMPT_COMMAND
        fi
    fi
}
__conn_install 2>/dev/null
