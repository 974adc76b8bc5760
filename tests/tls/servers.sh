# A stack's Kafka and PostgreSQL with TLS, from the certificates in $CERTIFICATES. Source it after
# deploy/local/*.sh. Kafka takes a client's certificate on its usual port, and a password on PORT+9.
# shellcheck shell=bash

# These two replace sanad-local's own. Only the controller's listener is in clear text.
configure_kafka() {
    local listeners controller
    listeners=MUTUAL://127.0.0.1:$(port_of kafka),PASSWORD://127.0.0.1:$((PORT + 9))
    controller=127.0.0.1:$(port_of controller)
    cat "$CERTIFICATES"/server.{key,pem} | write_private "$DIR/kafka/keystore.pem"
    cat "$ROOT/deploy/kafka/server.properties" - >"$DIR/kafka/server.properties" <<END

listeners=$listeners,CONTROLLER://$controller
advertised.listeners=$listeners
listener.security.protocol.map=MUTUAL:SSL,PASSWORD:SASL_SSL,CONTROLLER:PLAINTEXT
inter.broker.listener.name=MUTUAL
controller.quorum.voters=1@$controller
log.dirs=data
ssl.keystore.type=PEM
ssl.keystore.location=keystore.pem
ssl.truststore.type=PEM
ssl.truststore.location=$CERTIFICATES/authority.pem
listener.name.mutual.ssl.client.auth=required
listener.name.password.sasl.enabled.mechanisms=PLAIN
listener.name.password.plain.sasl.jaas.config=\
org.apache.kafka.common.security.plain.PlainLoginModule required user_sanad="sesame";
END
}

database_url() {
    echo "postgresql://$1:$(password_of "$2")@127.0.0.1:$(port_of postgres)/sanad?sslmode=verify-full&sslrootcert=$CERTIFICATES/authority.pem"
}

create_cluster_with_tls() {
    local data=$DIR/postgres/data
    create_cluster
    cp "$CERTIFICATES/server.pem" "$data/server.crt"
    cp "$CERTIFICATES/server.key" "$data/server.key"
    give_to_postgres "$data"/server.{crt,key}
    echo 'ssl = on' >>"$data/postgresql.conf"
}
