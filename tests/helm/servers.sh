# A control plane without nodes, and a PostgreSQL and a Kafka that speak TLS.
# shellcheck shell=bash

# tests/helm/world.py has those that the tests use.
PORT_OFFSET+=([etcd]=10 [etcd_peers]=11 [kubernetes]=12 [kafka_sasl]=9)

exec_etcd() {
    local clients peers
    clients=http://127.0.0.1:$(port_of etcd) peers=http://127.0.0.1:$(port_of etcd_peers)
    exec setsid etcd --data-dir "$DIR/etcd" --unsafe-no-fsync --log-level warn \
        --listen-client-urls "$clients" --advertise-client-urls "$clients" --listen-peer-urls "$peers" \
        --initial-advertise-peer-urls "$peers" --initial-cluster "default=$peers"
}

exec_apiserver() {
    cd "$DIR/secrets" || exit
    echo "$(password_of kubernetes),admin,admin,system:masters" | write_private tokens.csv
    exec setsid kube-apiserver --etcd-servers "http://127.0.0.1:$(port_of etcd)" \
        --bind-address 127.0.0.1 --advertise-address 127.0.0.1 --secure-port "$(port_of kubernetes)" \
        --endpoint-reconciler-type none --service-cluster-ip-range 10.0.0.0/24 \
        --tls-cert-file server.pem --tls-private-key-file server.key \
        --token-auth-file tokens.csv --authorization-mode RBAC --service-account-issuer tests \
        --service-account-key-file server.pem --service-account-signing-key-file server.key
}

exec_controllers() {
    exec setsid kube-controller-manager --kubeconfig "$KUBECONFIG" --secure-port 0 --leader-elect=false \
        --controllers deployment,replicaset,job,disruption,serviceaccount,garbagecollector
}

write_kubeconfig() {
    export KUBECONFIG=$DIR/secrets/kubeconfig KUBECACHEDIR=$DIR/cache
    write_private "$KUBECONFIG" <<END
apiVersion: v1
kind: Config
clusters:
  - name: tests
    cluster: {server: "https://127.0.0.1:$(port_of kubernetes)", certificate-authority: authority.pem}
users: [{name: admin, user: {token: "$(password_of kubernetes)"}}]
contexts: [{name: tests, context: {cluster: tests, user: admin, namespace: billing}}]
current-context: tests
END
}

kubernetes_is_ready() {
    is_running kubernetes || die_with_log kubernetes "ended while starting"
    kubectl get --raw /readyz &>/dev/null
}

start_servers() {
    local name
    for name in etcd etcd_peers kubernetes kafka_sasl; do
        require_port $name "$(port_of $name)"
    done
    CERTIFICATES=$DIR/secrets
    "$ROOT/tests/tls/certify" "$CERTIFICATES"
    write_kubeconfig
    spawn etcd exec_etcd
    spawn kubernetes exec_apiserver
    create_cluster_with_tls
    bring_up kafka postgres
    wait_until "$START_TIMEOUT_S" kubernetes_is_ready || die_with_log kubernetes "was not ready"
    kubectl create --filename "$TOOLS/definitions" >/dev/null
    spawn controllers exec_controllers
}

stop_servers() {
    stop_processes controllers kafka postgres
    send_signal KILL kubernetes # nothing of it is kept, so it need not drain
    stop_processes kubernetes etcd
}
