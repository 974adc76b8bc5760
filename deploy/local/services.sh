# Sanad's own programs.
# shellcheck shell=bash

REWOUND=false
SERVICES=(ingress billing payment sms webhook)

build_programs() {
    configure "$BUILD"
    build "$BUILD" sanad "${SERVICES[@]/#/sanad-}" sanad-{phone,sms-gateway,monitor,read-sms,embedded-broker}
}

# set_setting NAME VALUE: overrides the caller's, whichever of the two forms that has.
set_setting() {
    unset "SANAD_${1%_FILE}" "SANAD_${1%_FILE}_FILE"
    export "SANAD_$1=$2"
}

# Made once: without it, the stored credentials of providers and webhooks cannot be read.
secret_keys_file() {
    local file=$DIR/secrets/secret_keys
    [[ -f $file ]] || head -c 32 /dev/urandom | base64 | write_private "$file"
    echo "$file"
}

exec_service() {
    local name=$1 role=$1
    case $name in
    ingress) set_setting LISTEN "127.0.0.1:$(port_of api)" ;;
    billing | payment) role=worker ;;
    esac
    set_setting DATABASE_URL_FILE "$DIR/secrets/$role.url"
    set_setting SECRET_KEYS_FILE "$(secret_keys_file)"
    set_setting KAFKA_BROKERS "$(broker_address)"
    set_setting ADMIN_LISTEN "127.0.0.1:$(port_of "$name")"
    # The embedded broker holds an empty fetch for the whole wait, even if a record arrives.
    [[ $BROKER != embedded ]] || set_setting KAFKA_CONFIG fetch.wait.max.ms=5
    unset SANAD_TOKEN
    # Each connection to the ingress is a descriptor, and the usual soft limit is 1,024.
    ulimit -n "$(ulimit -Hn)" || true
    exec setsid "$BUILD/bin/sanad-$name"
}

start_service() {
    [[ $1 != ingress ]] || require_port ingress "$(port_of api)"
    spawn "$1" exec_service "$1"
}

# service_answers NAME PATH
service_answers() {
    curl --silent --fail --noproxy '*' --max-time 2 --output /dev/null \
        "http://127.0.0.1:$(port_of "$1")$2"
}

# A worker cannot be ready while the database lacks commits.
awaits_recovery() {
    [[ " ${SERVICES[*]} " == *" $1 "* ]] && service_answers "$1" /healthz &&
        [[ $(run_sql sanad <<<"SELECT 'rewound' FROM recovery WHERE needed" 2>&1) == *rewound$'\n'* ]] &&
        say "$1 waits, because the database is older than what was committed to it." && REWOUND=true
}

migrate() {
    create_database
    (
        set_setting DATABASE_URL "$(database_url sanad owner)"
        set_setting KAFKA_BROKERS "$(broker_address)"
        "$BUILD/bin/sanad" migrate
    ) >>"$DIR/log/migrate.log" 2>&1 || die_with_log migrate failed
    set_role_passwords
}
