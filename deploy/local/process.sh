# Starting, recognising and stopping the processes of the stack in $DIR.
# shellcheck shell=bash

START_TIMEOUT_S=120
STOP_TIMEOUT_S=30

# A pid is reused; together with its start time and the boot's id it names one process for ever.
# Fails if the process has ended, even if nobody has reaped it yet.
identity_of() {
    local stat fields
    read -r stat 2>/dev/null <"/proc/$1/stat" || return
    read -ra fields <<<"${stat##*) }"
    [[ ${fields[0]} != [ZX] ]] && echo "$1 ${fields[19]} $(</proc/sys/kernel/random/boot_id)"
}

pid_of() {
    cat "$DIR/run/$1.pid" 2>/dev/null
}

is_running() {
    local pid identity
    pid=$(pid_of "$1") && identity=$(identity_of "$pid") &&
        [[ -f $DIR/run/$1.identity && $identity == "$(<"$DIR/run/$1.identity")" ]]
}

is_stopped() {
    ! is_running "$1"
}

# A daemon that kept one of the caller's pipes open would keep the caller waiting.
close_inherited_files() {
    local file fd
    for file in "/proc/$BASHPID/fd/"*; do
        fd=${file##*/}
        ((fd <= 2)) || exec {fd}>&-
    done
}

# spawn NAME FUNCTION [ARGUMENT...]: the function must end in `exec setsid PROGRAM`.
spawn() {
    local name=$1
    (close_inherited_files && "${@:2}") </dev/null >>"$DIR/log/$name.log" 2>&1 &
    identity_of $! >"$DIR/run/$name.identity" || true
    echo $! >"$DIR/run/$name.pid"
    disown
}

die_with_log() {
    say "The end of $DIR/log/$1.log:"
    tail -n 15 "$DIR/log/$1.log" | sed 's/^/    /' >&2
    die "$*"
}

# A process that was just killed may hold its port a moment longer.
require_port() {
    wait_until 2 port_is_free "$2" ||
        die "port $2, which $1 needs, is in use; free it, or choose other ports with --port"
}

send_signal() {
    if is_running "$2"; then
        kill -s "$1" "$(pid_of "$2")" 2>/dev/null || true
    fi
}

# Asks the processes to stop, all at once, and waits for them.
stop_processes() {
    local name
    for name; do
        send_signal CONT "$name" # a frozen process could not drain
        # On TERM, PostgreSQL would wait for its clients to leave.
        if [[ $name == postgres ]]; then send_signal INT "$name"; else send_signal TERM "$name"; fi
    done
    for name; do
        if ! wait_until $STOP_TIMEOUT_S is_stopped "$name"; then
            say "$name did not stop within $STOP_TIMEOUT_S seconds; killing it."
            send_signal KILL "$name"
            wait_until $STOP_TIMEOUT_S is_stopped "$name" || die "$name cannot be stopped"
        fi
        rm -f "$DIR/run/$name".{pid,identity}
    done
}
