# Bash completion for rdmaspec. The commands and their options come from its --help.
# shellcheck shell=bash

_rdmaspec_words() {
    local program=$1 command=$2 option=$3 word=$4
    if [[ -z $command ]]; then
        "$program" --help | sed -nE 's/^  ([a-z]+) .*/\1/p; s/^ +(-., )?(--[a-z-]+).*/\2/p'
    elif [[ $option == --* ]] && declare -F "_rdmaspec_values${option//-/_}" >/dev/null; then
        # A driver offers its options' values.
        "_rdmaspec_values${option//-/_}"
    elif [[ $option == --vm ]]; then
        echo 6.1 6.12 newest
    elif [[ $word == -* ]]; then
        "$program" "$command" --help | sed -nE 's/^ +(-., )?(--[a-z-]+).*/\2/p'
    elif [[ $command == doc ]]; then
        echo keys facts
        "$program" doc | sed -nE 's/^  ([a-z0-9_]+).*/\1/p; s/^The ([a-z]+) driver$/\1/p'
    fi
}

# With no word to offer, bash falls back on file names.
_rdmaspec() {
    local word=$2 option=$3 command=
    ((COMP_CWORD == 1)) || command=${COMP_WORDS[1]}
    # Bash splits --option=value into three words.
    [[ $option != = ]] || option=${COMP_WORDS[COMP_CWORD - 2]}
    [[ $word != = ]] || word=
    # Only after = does a value belong to --vm.
    [[ $option != --vm || ${COMP_WORDS[*]:COMP_CWORD-1:2} == *=* ]] || option=
    mapfile -t COMPREPLY < <(
        compgen -W "$(_rdmaspec_words "${1/#\~\//$HOME/}" "$command" "$option" "$word" 2>/dev/null)" -- "$word"
    )
}

complete -o default -F _rdmaspec rdmaspec
