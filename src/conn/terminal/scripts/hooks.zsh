# Conn's hooks for zsh. Sourced with the session's private folder as its argument.
# marks.py reads what they print, and editor.py what they answer.

[[ -o interactive ]] || return 0
typeset -g __conn_folder=$1 __conn_nonce __conn_prompted
builtin read -r __conn_nonce < "$__conn_folder/nonce" || return 0

__conn_mark() {
    emulate -L zsh -o no_xtrace
    local field text=
    for field; do
        field=${field//\%/%25}; field=${field//;/%3B}; field=${field//$'\n'/%0A}
        field=${field//$'\e'/%1B}; text+=";${field//$'\a'/%07}"
    done
    builtin printf '\e]7770;%s%s\a' "$__conn_nonce" "$text" > /dev/tty
}

__conn_start() {
    emulate -L zsh -o no_xtrace
    __conn_mark start $$ "${1[1,8000]}" 0
} 2>/dev/null

__conn_end() {
    local code=$?
    [[ -z $__conn_prompted ]] || __conn_mark end $$ $code
    __conn_prompted=
} 2>/dev/null

__conn_prompt() {
    __conn_end
    emulate -L zsh -o no_xtrace
    __conn_prompted=1
    # Done at every prompt: the rc file runs after this one, and plugins such as zsh-vi-mode
    # rebuild the keymaps later still.
    precmd_functions=(__conn_end ${precmd_functions:#__conn_(end|prompt)} __conn_prompt)
    preexec_functions=(${preexec_functions:#__conn_start} __conn_start)
    local keymap
    for keymap in main emacs viins vicmd; do
        builtin bindkey -M $keymap '^^7770~' _conn_answer '^^7771~' _conn_clear
    done
    builtin bindkey -M emacs '\e^^7770~' _conn_answer
    # zsh marks an unfinished last line before any hook runs; that is not output.
    [[ $PROMPT_EOL_MARK == *7770* ]] ||
        PROMPT_EOL_MARK=$'%{\e]7770;'$__conn_nonce$';tail\a%}'${PROMPT_EOL_MARK-%B%S%#%s%b}
    __conn_mark prompt $$ zsh "$PWD"
} 2>/dev/null

# zsh-autosuggestions and zsh-syntax-highlighting leave widgets that start with _ alone.
_conn_answer() {
    local __conn_comments=${options[interactivecomments]} __conn_history=${options[banghist]}
    emulate -L zsh -o no_xtrace
    local __conn_serial __conn_text __conn_name __conn_item __conn_question
    __conn_question=$(<"$__conn_folder/question")
    local -a __conn_fields=("${(@0)__conn_question}")
    __conn_serial=$__conn_fields[1] __conn_text=$__conn_fields[2]
    if [[ -n $__conn_text ]]; then
        LBUFFER+=$__conn_text
        POSTDISPLAY=
    fi
    {
        builtin printf '%s\0' begin "$__conn_serial" '' line "$PWD" "$PREBUFFER$BUFFER" \
            options "$__conn_comments" "$__conn_history"
        for __conn_name in ${__conn_fields[3,-1]}; do
            (( ! ${+aliases[$__conn_name]} )) ||
                builtin printf '%s\0' alias "$__conn_name" "${aliases[$__conn_name]}"
            if (( ${+functions[$__conn_name]} )); then
                builtin printf '%s\0' function "$__conn_name"
                builtin typeset -f -- "$__conn_name"
                builtin printf '\0'
            fi
            [[ $__conn_name == [A-Za-z_]* ]] && (( ${+parameters[$__conn_name]} )) || continue
            builtin printf '%s\0' set "$__conn_name" ''
            for __conn_item in "${(@P)__conn_name}"; do
                builtin printf '%s\0' item "$__conn_name" "${__conn_item//$'\0'/}"
            done
        done
        builtin printf '%s\0' end "$__conn_serial" ''
    } 1<>"$__conn_folder/answer" 2>/dev/null
}

_conn_clear() {
    BUFFER= POSTDISPLAY=
}

builtin zle -N _conn_answer
builtin zle -N _conn_clear
typeset -ga precmd_functions
precmd_functions+=(__conn_prompt)
