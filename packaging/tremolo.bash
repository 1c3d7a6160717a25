# Bash completion for tremolo. Commands, flags and their values come from the program's own help.
# shellcheck shell=bash

_tremolo_offer() {
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$1" -- "$cur")
}

# Takes a flag's placeholder, and its description, which may list choices as "a, b or c".
_tremolo_value() {
    local choices
    case $1 in
    FILE | PATH | CMD) _filedir ;;
    DIR*) _filedir -d ;;
    esac
    [[ $1 == *'|'* ]] && _tremolo_offer "${1#*|}"
    choices=$(sed -E 's/ \([^)]*\)//g; s/.*: //; s/,| or / /g' <<<"$2")
    [[ $2 == *' or '* && $choices =~ ^[a-z\ ]+$ ]] && _tremolo_offer "$choices"
}

# Takes the operands as the help shows them, such as "verify|export FILE...".
_tremolo_operand() {
    local actions=${1%% *} word
    if [[ $actions == *'|'* ]]; then
        for word in "${words[@]:2:cword-2}"; do
            [[ "|$actions|" == *"|$word|"* ]] && actions=
        done
        [[ $actions ]] && _tremolo_offer "${actions//|/ }" && return
    fi
    [[ $1 == *FILE* ]] && _filedir
}

_tremolo() {
    # shellcheck disable=SC2034
    local cur prev words cword split program=$1 help flag description
    _init_completion -s || return
    __expand_tilde_by_ref program
    if ((cword == 1)); then
        _tremolo_offer "--help --version
            $("$program" --help 2>/dev/null | sed -n 's/^  \([a-z]*\)  *[A-Z].*/\1/p')"
        return
    fi
    help=$("$program" "${words[1]}" --help 2>/dev/null)
    while read -r flag description; do
        [[ $flag == "$prev="* ]] && break
    done <<<"$help"
    if [[ $flag == "$prev="* ]]; then
        _tremolo_value "${flag#*=}" "$description"
    elif [[ $cur == -* ]]; then
        _tremolo_offer "--help $(sed -n 's/^  \(--[a-z0-9-]*\).*/\1/p' <<<"$help")"
    else
        _tremolo_operand "$(sed -n 's/.*\[OPTION[^]]*\] *//p' <<<"$help")"
    fi
}

complete -F _tremolo tremolo
