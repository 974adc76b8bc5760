# The stack's broker. $BROKER is "kafka", "embedded", or the address of someone else's.
# shellcheck shell=bash

broker_kind() {
    case $BROKER in
    kafka | embedded) echo "$BROKER" ;;
    *) echo external ;;
    esac
}

broker_address() {
    case $BROKER in
    kafka) echo "127.0.0.1:$(port_of kafka)" ;;
    embedded) cat "$DIR/run/kafka.address" 2>/dev/null || true ;;
    *) echo "$BROKER" ;;
    esac
}

exec_java() {
    local java
    java=$(find_java) || die "Kafka needs Java 17 or later"
    cd "$DIR/kafka" || exit
    exec setsid "$java" "@$ROOT/deploy/kafka/jvm.options" -cp "$KAFKA_JARS/*" "$@"
}

configure_kafka() {
    local broker controller
    broker=$(broker_address)
    controller=127.0.0.1:$(port_of controller)
    cat "$ROOT/deploy/kafka/server.properties" - >"$DIR/kafka/server.properties" <<END

listeners=PLAINTEXT://$broker,CONTROLLER://$controller
advertised.listeners=PLAINTEXT://$broker
controller.quorum.voters=1@$controller
log.dirs=data
END
}

start_apache_kafka() {
    require_port kafka "$(port_of controller)"
    mkdir -p "$DIR/kafka"
    chmod 700 "$DIR/kafka"
    configure_kafka
    if [[ ! -f $DIR/kafka/data/meta.properties ]]; then
        (exec_java kafka.tools.StorageTool format --config server.properties \
            --cluster-id "$(random_hex 11)") >>"$DIR/log/kafka.log" 2>&1 ||
            die_with_log kafka "could not format its data directory"
    fi
    spawn kafka exec_java kafka.Kafka server.properties
}

exec_embedded_broker() {
    exec setsid "$BUILD/bin/sanad-embedded-broker" "$DIR/run/kafka.address"
}

start_kafka() {
    if [[ $BROKER == embedded ]]; then
        # It picks a new port each time, so the services must start again to find it.
        stop_processes "${SERVICES[@]}"
        rm -f "$DIR/run/kafka.address"
        spawn kafka exec_embedded_broker
    else
        start_apache_kafka
    fi
}

# Kafka opens its port only once it has recovered its logs and may serve.
kafka_is_ready() {
    local address
    address=$(broker_address)
    [[ -n $address ]] && port_is_taken "${address##*:}"
}
