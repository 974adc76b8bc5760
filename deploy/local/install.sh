# What a fresh Debian 12 lacks: packages, Kafka's jars, and our own programs.
# shellcheck shell=bash

BUILD_PACKAGES=(
    build-essential cmake ninja-build pkg-config protobuf-c-compiler
    libglib2.0-dev librdkafka-dev libpq-dev libprotobuf-c-dev libssl-dev libjansson-dev
    libevent-dev libmimalloc-dev libcmocka-dev libcurl4-openssl-dev
    libsqlite3-dev zlib1g-dev libcsv-dev libphonenumber-dev libyaml-dev
)
STACK_PACKAGES=(postgresql-15 tzdata ca-certificates curl jq openssl util-linux)
PACKAGES=("${BUILD_PACKAGES[@]}" "${STACK_PACKAGES[@]}")
# Earlier revisions of libevent let one HTTP request be smuggled inside another.
declare -A LEAST_VERSION=(['libevent-dev']=2.1.12-stable-8+deb12u1)

CACHE=${XDG_CACHE_HOME:-${HOME:-$ROOT}/.cache}/sanad
KAFKA_POM=$ROOT/deploy/kafka/pom.xml
KAFKA_JARS=$CACHE/kafka-$(sha256sum <"$KAFKA_POM" | cut -c-12)

# Prints those of the packages that are absent or too old.
missing_packages() {
    local -A installed=()
    local package state version
    while read -r package state version; do
        [[ $state != installed ]] || installed[$package]=$version
    done < <(dpkg-query -Wf '${Package} ${db:Status-Status} ${Version}\n' "$@" 2>/dev/null)
    for package; do
        dpkg --compare-versions "${installed[$package]:-}" ge "${LEAST_VERSION[$package]:-0~}" ||
            echo "$package"
    done
}

install_packages() {
    if ! command -v apt-get >/dev/null; then
        say "This is not Debian, so nothing is installed for you. Sanad needs the likes of: $*"
        return
    fi
    local missing apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    mapfile -t missing < <(missing_packages "$@")
    ((${#missing[@]})) || return 0

    say "Installing ${missing[*]}"
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    if command -v "${apt[0]}" >/dev/null; then
        "${apt[@]}" update >&2 || say "Some package lists could not be updated; trying anyway."
        "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null || true
        mapfile -t missing < <(missing_packages "$@")
    fi
    ((${#missing[@]})) || return 0
    say "Packages are missing or too old. As root, with Debian's security updates enabled, run:"
    say "    apt-get update && apt-get install ${missing[*]}"
    return 1
}

# Prints the path of a Java that can run Kafka.
find_java() {
    local java
    for java in /usr/lib/jvm/java-17-openjdk-*/bin/java "${JAVA_HOME:-}/bin/java" java; do
        if [[ $("$java" -version 2>&1) =~ version\ \"([0-9]+) ]] && ((BASH_REMATCH[1] >= 17)); then
            command -v "$java"
            return
        fi
    done
    return 1
}

# The cache appears by one rename, so a broken download or a second run never sees half of it.
fetch_kafka_jars() {
    command -v mvn >/dev/null || install_packages maven || return
    say "Fetching Apache Kafka from Maven Central into $KAFKA_JARS"
    local staging
    mkdir -p "${KAFKA_JARS%/*}" && staging=$(mktemp -d "$KAFKA_JARS.XXXXXX") || return
    cp "$KAFKA_POM" "$staging"
    if mvn --batch-mode --quiet --strict-checksums --file "$staging/pom.xml" \
        dependency:copy-dependencies -DoutputDirectory="$staging/jars" >&2; then
        mv -T "$staging/jars" "$KAFKA_JARS" 2>/dev/null || true
    fi
    rm -rf "$staging"
    [[ -d $KAFKA_JARS ]]
}

install_kafka() {
    find_java >/dev/null || { install_packages openjdk-17-jre-headless && find_java >/dev/null; } ||
        return
    [[ -d $KAFKA_JARS ]] || fetch_kafka_jars
}

# Prints the broker for a demonstration or a test, where one in memory is better than none.
best_broker() {
    if install_kafka; then
        echo kafka
    else
        say "Apache Kafka could not be installed. Using librdkafka's in-memory broker instead."
        echo embedded
    fi
}

# Whether $ROOT is an installed PREFIX/share/sanad, and not a checkout.
is_installed() {
    [[ ! -f $ROOT/CMakeLists.txt ]]
}

skip_build() {
    [[ ${SANAD_SKIP_BUILD:-} == 1 ]]
}

# configure DIRECTORY [CMAKE_OPTION...]
configure() {
    local log=$1/configure.log
    install_packages "${PACKAGES[@]}" || exit
    mkdir -p "$1"
    CMAKE_GENERATOR=Ninja flock "$1" cmake -S "$ROOT" -B "$@" >"$log" 2>&1 ||
        die "CMake failed:"$'\n'"$(<"$log")"
}

# build DIRECTORY TARGET...
build() {
    local log=$1/build.log
    say "Building in $1"
    flock "$1" cmake --build "$1" --parallel "$(nproc)" --target "${@:2}" >"$log" 2>&1 ||
        die "the build failed:"$'\n'"$(grep -v '^\[' "$log" | tail -n 60)"
}
