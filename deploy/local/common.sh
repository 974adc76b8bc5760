# Messages, waiting and ports.
# shellcheck shell=bash

say() {
    printf '%s\n' "$*" >&2
}

die() {
    say "${0##*/}: $*"
    exit 1
}

# wait_until SECONDS COMMAND...: fails if the command has not succeeded in that time.
wait_until() {
    local deadline=$((SECONDS + $1))
    until "${@:2}"; do
        ((SECONDS <= deadline)) || return 1
        sleep 0.1
    done
}

# Of a stack's twenty; empty means not chosen.
check_first_port() {
    [[ -z $1 ]] || { [[ $1 =~ ^[1-9][0-9]{3,4}$ ]] && (($1 >= 1024 && $1 + 19 <= 65535)); } ||
        die "--port takes a number from 1024 to 65516, not $1"
}

port_is_taken() {
    grep -Eqs "^ *[0-9]+: [0-9A-F]+:$(printf %04X "$1") [0-9A-F:]+ 0A " /proc/net/tcp{,6}
}

port_is_free() {
    ! port_is_taken "$1"
}

random_hex() {
    od -An -vN"$1" -tx1 /dev/urandom | tr -d ' \n'
}

# Replaces a file with standard input, whole or not at all, readable by its owner alone.
write_private() {
    (umask 077 && cat >"$1.new") && mv -f "$1.new" "$1"
}
