# The stack as a whole. $DIR is its directory; $PORT, $BROKER and $BUILD are remembered there.
# shellcheck shell=bash

DEFAULT_PORT=8400
declare -A PORT_OFFSET=([api]=0 [postgres]=1 [kafka]=2 [controller]=3
    [ingress]=4 [billing]=5 [payment]=6 [sms]=7 [webhook]=8)
declare -A STARTED_HERE=()

port_of() {
    echo $((PORT + PORT_OFFSET[$1]))
}

default_directory() {
    if is_installed; then
        local home=~ # known even without $HOME
        echo "${XDG_DATA_HOME:-$home/.local/share}/sanad"
    else
        echo "$ROOT/.sanad"
    fi
}

recall_stack() {
    PORT=$DEFAULT_PORT BROKER=kafka BUILD=
    if [[ -f $DIR/stack ]]; then
        { read -r PORT && read -r BROKER && read -r BUILD; } <"$DIR/stack"
    fi
    if is_installed; then
        BUILD=${ROOT%/share/sanad}
    else
        BUILD=$(realpath -m "${SANAD_BUILD_DIR:-${BUILD:-$ROOT/build}}")
    fi
    STORES=(kafka postgres)
    [[ $(broker_kind) != external ]] || STORES=(postgres)
}

require_stack() {
    [[ -f $DIR/stack ]] || die "there is no stack in $DIR; start one with: sanad-local up"
}

# One command at a time changes a stack.
lock_stack() {
    exec 8<"$DIR/run"
    flock 8
    recall_stack
}

anything_is_running() {
    local name
    for name in postgres kafka "${SERVICES[@]}"; do
        ! is_running "$name" || return 0
    done
    return 1
}

check_choices() {
    check_first_port "$1"
    [[ $2 =~ ^(|kafka|embedded|[^[:space:]]+:[0-9]+)$ ]] ||
        die "--broker takes kafka, embedded or HOST:PORT, not $2"
}

# open_stack PORT BROKER: makes the stack's directory if need be. Empty means as last time.
open_stack() {
    check_choices "$@"
    if [[ ! -f $DIR/stack && (-e $DIR/postgres || -e $DIR/kafka || -e $DIR/env) ]]; then
        die "$DIR holds files that are not a stack's; choose another --dir"
    fi
    (umask 077 && mkdir -p "$DIR"/{run,log,secrets})
    lock_stack
    if [[ ${1:-$PORT} != "$PORT" || ${2:-$BROKER} != "$BROKER" ]] && anything_is_running; then
        die "the stack is running with --port $PORT --broker $BROKER; to change that, run down first"
    fi
    ! is_installed || BUILD= # or a checkout that took this stack over would build in the prefix
    printf '%s\n' "${1:-$PORT}" "${2:-$BROKER}" "$BUILD" | write_private "$DIR/stack"
    recall_stack
}

api_url() {
    local scheme=http
    [[ -z ${SANAD_TLS_CERT:-} ]] || scheme=https
    echo "$scheme://127.0.0.1:$(port_of api)"
}

write_env() {
    {
        echo "unset SANAD_DATABASE_URL_FILE SANAD_KAFKA_BROKERS_FILE"
        [[ $BUILD == /usr ]] || printf "export PATH=%q:\"\$PATH\"\n" "$BUILD/bin"
        is_installed || printf "export PATH=%q:\"\$PATH\"\n" "$ROOT/deploy"
        printf "export %s='%s'\n" \
            SANAD_URL "$(api_url)" \
            SANAD_DATABASE_URL "$(database_url sanad owner)"
        printf 'export %s=%q\n' \
            SANAD_KAFKA_BROKERS "$(broker_address)" \
            SANAD_SECRET_KEYS_FILE "$(secret_keys_file)" \
            SANAD_LOCAL_DIR "$DIR" \
            SANAD_LOCAL_PORT "$PORT" \
            SANAD_LOCAL_BROKER "$(broker_kind)"
    } | write_private "$DIR/env"
}

start_process() {
    require_port "$1" "$(port_of "$1")"
    case $1 in
    postgres | kafka) "start_$1" ;;
    *) start_service "$1" ;;
    esac
    STARTED_HERE[$1]=1
}

is_ready() {
    case $1 in
    postgres | kafka) "$1_is_ready" ;;
    *) service_answers "$1" /readyz ;;
    esac
}

# Whether the process is as ready as it can be: a service cannot be while a store is stopped.
has_come_up() {
    local name=$1 store
    if is_stopped "$name"; then
        [[ -z ${STARTED_HERE[$name]:-} ]] || die_with_log "$name" "ended while starting"
        start_process "$name" # it was dying when we first looked
        return 1
    fi
    for store in "${STORES[@]}"; do
        if [[ $name != postgres && $name != kafka ]] && is_stopped "$store"; then
            service_answers "$name" /healthz
            return
        fi
    done
    is_ready "$name" || awaits_recovery "$name"
}

# Starts those of the processes that are not running, all at once, and waits for them all.
bring_up() {
    local name
    for name; do
        is_running "$name" || start_process "$name"
    done
    for name; do
        wait_until "$START_TIMEOUT_S" has_come_up "$name" ||
            die_with_log "$name" "was not ready within $START_TIMEOUT_S seconds"
    done
}

# Finds a busy port before anything is started.
require_ports() {
    local name
    for name in "${STORES[@]}" "${SERVICES[@]}"; do
        is_running "$name" || require_port "$name" "$(port_of "$name")"
    done
    is_running ingress || require_port ingress "$(port_of api)"
}

# stack_up PORT BROKER
stack_up() {
    open_stack "$@"
    require_ports
    if is_installed; then
        install_packages "${STACK_PACKAGES[@]}" || exit
    elif ! skip_build; then
        build_programs
    fi
    [[ -x $BUILD/bin/sanad ]] || die "the programs are not in $BUILD/bin"
    if [[ $BROKER == kafka ]] && ! install_kafka; then
        die "Apache Kafka could not be installed; use --broker HOST:PORT or --broker embedded"
    fi
    [[ $BROKER != embedded ]] ||
        say "The broker is in memory: commands that are still queued when it stops are lost."

    bring_up "${STORES[@]}"
    write_env
    migrate
    bring_up "${SERVICES[@]}"
    exec 8<&-
    ! $REWOUND || die "the workers wait for: . $(printf %q "$DIR/env") && sanad recover"
    say "Sanad is ready at $(api_url). For its settings and programs: . $(printf %q "$DIR/env")"
}

stack_down() {
    if [[ ! -f $DIR/stack ]]; then
        say "There is no stack in $DIR."
        return
    fi
    lock_stack
    # The ingress drains first, while there are still workers to answer it.
    stop_processes ingress
    stop_processes "${SERVICES[@]}"
    stop_processes kafka postgres
    say "Sanad is stopped. Its data is kept in $DIR."
}

require_names() {
    local name known=" ${STORES[*]} ${SERVICES[*]} "
    for name; do
        [[ $known == *" $name "* ]] || die "this stack has no process $name; it has:${known% }"
    done
}

stack_stop() {
    require_stack
    lock_stack
    require_names "$@"
    stop_processes "$@"
}

stack_start() {
    require_stack
    lock_stack
    require_names "$@"
    if [[ $BROKER == embedded && " $* " == *" kafka "* ]]; then
        bring_up kafka
        write_env
        set -- "$@" "${SERVICES[@]}"
    fi
    bring_up "$@"
}

stack_status() {
    require_stack
    recall_stack
    local name state pid address all_ready=true
    for name in "${STORES[@]}" "${SERVICES[@]}"; do
        state=stopped pid=- address=127.0.0.1:$(port_of "$name")
        [[ $name != kafka ]] || address=$(broker_address)
        if is_running "$name"; then
            pid=$(pid_of "$name")
            if is_ready "$name"; then state=ready; else state='not ready'; fi
        fi
        [[ $state == ready ]] || all_ready=false
        printf '%-9s %-10s pid %-8s %s\n' "$name" "$state" "$pid" "$address"
    done
    echo "API $(api_url), broker $BROKER, data in $DIR"
    $all_ready
}
