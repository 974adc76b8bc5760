# A stack that lasts as long as the script that asked for it: the tests' and the benchmark's.
# shellcheck shell=bash

# Prints the first of twenty free ports, below those that the kernel gives to outgoing connections.
free_ports() {
    local first port attempt
    for ((attempt = 0; attempt < 100; attempt++)); do
        first=$((10000 + RANDOM % 500 * 20))
        for ((port = first; port < first + 20; port++)); do
            port_is_free $port || continue 2
        done
        echo $first
        return
    done
    die "found no twenty free ports in a row"
}

stop_throwaway() {
    "$ROOT/deploy/sanad-local" down --dir "$THROWAWAY" 2>>"$THROWAWAY/log/down.log"
}

discard_throwaway() {
    local status=$?
    trap '' INT TERM
    if ! stop_throwaway; then
        say "The stack in $THROWAWAY could not be stopped; see log/down.log there."
        exit 1
    elif ((status == 0)); then
        rm -rf "$THROWAWAY"
    else
        rm -rf "${THROWAWAY:?}"/{postgres,kafka,secrets,run,env,stack}
        say "The logs are kept in $THROWAWAY/log"
    fi
    exit "$status"
}

# start_throwaway BUILD_DIRECTORY BROKER [PORT]: also puts the stack's env into the caller's.
start_throwaway() {
    check_first_port "${3:-}"
    THROWAWAY=$(mktemp -d -t sanad.XXXXXX)
    mkdir "$THROWAWAY/log"
    trap discard_throwaway EXIT
    trap 'exit 129' HUP
    trap 'exit 130' INT
    trap 'exit 143' TERM
    local port=${3:-$(free_ports)}
    export SANAD_BUILD_DIR=$1
    # Nothing listens there. No test may reach a real provider by mistake.
    export SANAD_{STRIPE,MOMO,MOMO_SANDBOX}_URL=http://127.0.0.1:$((port + 9))
    "$ROOT/deploy/sanad-local" up --dir "$THROWAWAY" --broker "$2" --port "$port"
    # shellcheck source=/dev/null
    source "$THROWAWAY/env"
}
