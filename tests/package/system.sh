# The package on a new minimal Debian 12, in a container of systemd's.
# shellcheck shell=bash

# in_system NSPAWN_ARGUMENT...
in_system() {
    timeout 600 systemd-nspawn --quiet --register=no --keep-unit --console=pipe --link-journal=no \
        --directory "$WORK/system" --setenv DEBIAN_FRONTEND=noninteractive \
        --bind-ro "$KAFKA_JARS:/root/.cache/sanad/${KAFKA_JARS##*/}" "$@" </dev/null
}

make_system() {
    debootstrap --variant=minbase bookworm "$WORK/system"
    # This computer's own sources, since the mended libevent is a security update.
    # shellcheck disable=SC2016
    apt-get indextargets --format 'deb $(REPO_URI) $(CODENAME) main' 'Origin: Debian' |
        sort -u >"$WORK/system/etc/apt/sources.list"
    cp /etc/hosts "$WORK/system/etc/"
    cp "$PACKAGE" "$ROOT/tests/package/operate" "$WORK/system/root/"
    in_system apt-get update
}

dependencies_are_enough() {
    in_system apt-get install --yes --no-install-recommends /root/sanad.deb
    # shellcheck disable=SC2016
    in_system sh -ec 'for program in /usr/bin/sanad*; do ldd $program | grep "not found" && exit 1; done
                      sanad --help; sanad-sms --version'
}

demo_installs_its_stores() {
    in_system --setenv HOME=/root sh -c \
        "trap 'sanad-local down' EXIT; sanad-local demo --broker kafka --port $PORT"
}

units_work() {
    cat >"$WORK/system/etc/systemd/system/operate.service" <<'END'
[Unit]
Requires=multi-user.target
After=multi-user.target
SuccessAction=exit
FailureAction=exit

[Service]
Type=oneshot
User=root
ExecStart=/root/operate
StandardOutput=file:/root/operate.log
END
    in_system --private-network --boot -- systemd.unit=operate.service >/dev/null || true
    cat "$WORK/system/root/operate.log"
    [[ $(tail -n 1 "$WORK/system/root/operate.log") == "All is well." ]]
}

check_on_a_new_system() {
    install_packages debootstrap systemd-container
    install_kafka
    check "a minimal Debian can be made" make_system
    check "the package's dependencies are enough there" dependencies_are_enough
    check "sanad-local installs PostgreSQL and Java there, and the demo runs" demo_installs_its_stores
    check "the units take a payment over TLS, and survive a crash, a failed migration and an upgrade" units_work
}
