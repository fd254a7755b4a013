# shellcheck shell=bash
_stacklift() {
    local line=${COMP_LINE:0:COMP_POINT} words word
    read -ra words <<<"$line"
    if [[ $line == *[[:space:]] ]]; then words+=(""); fi
    # Bash replaces only what follows the last : or =.
    local kept=${words[-1]%"$2"}
    COMPREPLY=()
    while IFS=$'\t' read -r word _; do
        COMPREPLY+=("${word#"$kept"}")
        if [[ $word == *[=:,] || $word == -D || $word == -Xm? || $word == -Xss ]]; then compopt -o nospace; fi
    done < <("$1" --complete "${words[@]:1}" 2>/dev/null)
    if [[ ${words[-1]} != -* && ${#words[@]} -eq 2 ]]; then
        compopt -o filenames
        mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$2")
    fi
}
complete -o default -F _stacklift stacklift
