# shellcheck shell=bash
# Completion of mpisim in bash. The program is asked for the words, so that they cannot go stale.

_mpisim() {
    local program=${1/#\~/$HOME} current=$2 previous=$3 command=${COMP_WORDS[1]} choices
    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        choices=$("$program" complete)
    else
        choices=$("$program" complete "$command" "$previous" "$current")
    fi 2>/dev/null
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$current")
}

complete -o default -F _mpisim mpisim
