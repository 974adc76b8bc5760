# Kubernetes's programs, and KEDA's definitions of its resources.
# shellcheck shell=bash

CONDA_PACKAGES=(kubernetes-helm kubernetes-server kubernetes-client etcd docker-compose)
KEDA=github.com/kedacore/keda/v2@v2.18.1

TOOLS=${KAFKA_JARS%/*}/kubernetes-$(sha256sum <"${BASH_SOURCE[0]}" | cut -c-12)

fetch_definitions() {
    local keda
    command -v go >/dev/null || install_packages golang-go
    mkdir -p definitions
    keda=$(go mod download -json $KEDA | jq -er '.Dir // error(.Error)')
    install -m 644 "$keda"/config/crd/bases/keda.sh_{scaledobjects,triggerauthentications}.yaml definitions
}

fetch_tools() (
    mkdir -p "$TOOLS" && cd "$TOOLS" && exec 9<. && flock 9 || exit
    [[ ! -f complete ]] || exit 0
    command -v micromamba >/dev/null ||
        die "Debian has neither Helm nor a Kubernetes server; install micromamba, to fetch them"
    say "Fetching Helm and Kubernetes into $TOOLS"
    micromamba create --yes --quiet --prefix "$TOOLS/conda" --override-channels \
        --channel conda-forge "${CONDA_PACKAGES[@]}"
    fetch_definitions
    touch complete
)

install_tools() {
    install_packages "${STACK_PACKAGES[@]}" bubblewrap python3-yaml python3-confluent-kafka
    install_kafka || die "Apache Kafka could not be installed"
    fetch_tools >&2
    PATH=$TOOLS/conda/bin:$PATH
}
