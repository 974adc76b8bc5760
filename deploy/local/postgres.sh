# The stack's private PostgreSQL, in $DIR/postgres.
# shellcheck shell=bash

POSTGRES_BIN=/usr/lib/postgresql/15/bin
[[ -d $POSTGRES_BIN ]] || POSTGRES_BIN=$(pg_config --bindir 2>/dev/null) ||
    POSTGRES_BIN=/usr/lib/postgresql/15/bin
ROLES=(ingress worker sms webhook sms-gateway monitor scaler)

# PostgreSQL refuses to run as root, and its own user may be unable to walk down to $DIR (under
# /root, say). So it is handed its directory already open, as descriptor 9.
POSTGRES_HOME=/proc/self/fd/9
AS_POSTGRES=()
((EUID != 0)) || AS_POSTGRES=(setpriv --reuid postgres --regid postgres --init-groups)

give_to_postgres() {
    ((EUID != 0)) || chown --no-dereference postgres: "$@"
}

password_of() {
    local file=$DIR/secrets/$1.password
    [[ -s $file ]] || random_hex 24 | write_private "$file"
    cat "$file"
}

# database_url USER PASSWORD_NAME
database_url() {
    echo "postgresql://$1:$(password_of "$2")@127.0.0.1:$(port_of postgres)/sanad?sslmode=disable"
}

# Runs standard input as the owner, so that no secret is on a command line.
run_sql() {
    PGPASSWORD=$(password_of owner) "$POSTGRES_BIN/psql" --no-psqlrc --quiet --set ON_ERROR_STOP=1 \
        "host=127.0.0.1 port=$(port_of postgres) user=sanad dbname=$1 sslmode=disable"
}

create_cluster() {
    local home=$DIR/postgres
    rm -rf "$home"
    mkdir -m 700 "$home"
    password_of owner | write_private "$home/password"
    give_to_postgres "$home" "$home/password"
    (cd / && "${AS_POSTGRES[@]}" "$POSTGRES_BIN/initdb" --pgdata $POSTGRES_HOME/new \
        --username sanad --pwfile $POSTGRES_HOME/password --auth scram-sha-256 \
        --encoding UTF8 --locale C.UTF-8 --no-instructions) 9<"$home" >>"$DIR/log/postgres.log" 2>&1 ||
        die_with_log postgres "could not create its data directory"
    rm "$home/password"
    mv "$home/new" "$home/data"
}

# An eighth of the memory, from 128 MB to 2 GB.
shared_buffers_mb() {
    local total_kb mb
    read -r _ total_kb _ </proc/meminfo
    mb=$((total_kb / 1024 / 8))
    echo $((mb < 128 ? 128 : mb > 2048 ? 2048 : mb))
}

# Every backend inherits the lock on descriptor 9, so it is free only when the last has gone.
exec_postgres() {
    exec 9<"$DIR/postgres"
    flock 9
    cd /
    exec setsid "${AS_POSTGRES[@]}" "$POSTGRES_BIN/postgres" -D $POSTGRES_HOME/data \
        -c port="$(port_of postgres)" -c listen_addresses=127.0.0.1 -c unix_socket_directories= \
        -c fsync=on -c max_connections=200 -c shared_buffers="$(shared_buffers_mb)MB" \
        -c max_wal_size=4GB -c checkpoint_timeout=15min -c timezone=UTC -c log_timezone=UTC
}

# A killed server leaves backends that soon notice, and a lock file whose pid may be reused.
clear_after_crash() {
    local lock_file=$DIR/postgres/data/postmaster.pid
    flock --timeout "$STOP_TIMEOUT_S" "$DIR/postgres" true ||
        die "backends of an earlier PostgreSQL are still running in $DIR/postgres"
    if [[ -f $lock_file && $(head -n 1 "$lock_file") == "$(pid_of postgres)" ]]; then
        rm "$lock_file"
    fi
}

start_postgres() {
    [[ -d $DIR/postgres/data ]] || create_cluster
    clear_after_crash
    spawn postgres exec_postgres
}

postgres_is_ready() {
    "$POSTGRES_BIN/pg_isready" --quiet --timeout 2 --host 127.0.0.1 --port "$(port_of postgres)" \
        --username sanad --dbname postgres
}

create_database() {
    run_sql postgres <<'END'
SELECT 'CREATE DATABASE sanad' WHERE NOT EXISTS (SELECT FROM pg_database WHERE datname = 'sanad')
\gexec
END
}

set_role_passwords() {
    local role
    for role in "${ROLES[@]}"; do
        database_url "sanad_${role//-/_}" "$role" | tr -d '\n' | write_private "$DIR/secrets/$role.url"
        echo "ALTER ROLE sanad_${role//-/_} PASSWORD '$(password_of "$role")';"
    done | run_sql sanad
}
