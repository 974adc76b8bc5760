# The outside programs that the tests check Sanad against, gathered in $SANAD_CHECKERS.
# shellcheck shell=bash

REQUIREMENTS=$ROOT/tests/checkers/requirements.txt
CHECKERS=${KAFKA_JARS%/*}/checkers-$(cat "$REQUIREMENTS" "${BASH_SOURCE[0]}" | sha256sum | cut -c-12)
UNPACKED_PACKAGES=(kannel kannel-extras prometheus)
UNPACKED_PROGRAMS=(usr/sbin/bearerbox usr/sbin/smsbox usr/lib/kannel/test/fakesmsc usr/bin/promtool)
KANNEL_LIBRARIES=(libct4 libhiredis0.14 libmariadb3 libpam0g libpcre3 libxml2)

# Debian's packages are only unpacked: installing them would start a service on every interface.
unpack_packages() {
    local package program
    apt-get -qq download "${UNPACKED_PACKAGES[@]}" || return
    for package in ./*.deb; do
        dpkg-deb --extract "$package" unpacked && rm "$package" || return
    done
    for program in "${UNPACKED_PROGRAMS[@]}"; do
        ln -sf "../unpacked/$program" bin/ || return
    done
}

# A virtual environment cannot be moved, so it is made in place, under a lock, and marked when whole.
fetch_checkers() (
    mkdir -p "$CHECKERS" && cd "$CHECKERS" && exec 9<. && flock 9 || exit
    [[ ! -f complete ]] || exit 0
    say "Fetching the tests' outside checkers into $CHECKERS"
    python3 -m venv . && bin/pip install --quiet --requirement "$REQUIREMENTS" && unpack_packages &&
        touch complete
)

install_checkers() {
    [[ -z ${SANAD_CHECKERS:-} ]] || return 0
    export SANAD_CHECKERS=$CHECKERS/bin
    { install_packages python3-venv hledger "${KANNEL_LIBRARIES[@]}" && fetch_checkers >&2; } ||
        say "The outside checkers could not be installed, so the tests that use them will fail."
}
